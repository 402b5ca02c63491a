; __smul8_16: full product of two signed bytes.
; In:       b, c
; Out:      hl
; Clobbers: a
; Stack:    0
;
; Adds and halves in A. The product's low bits enter L as the multiplier's leave it.
; Takes 59 NOPs, with the ret; 57 bytes.

.section .text.__smul8_16
.global __smul8_16
.func __smul8_16
.scope
    ld a,b
    rra
    ld l,a
    sbc a,a
    and c                       ; bit 0 times C
    rra
    rr l
    .rept 6
        jr nc,1f
        add a,c
    1:  rra
        rr l
    .endr
    jr nc,1f
    sub c                       ; bit 7 of B is worth -128
1:  rra
    rr l
    bit 7,c
    jr z,1f
    sub b                       ; C was taken as 256 more than it is
1:  ld h,a
    ret
.endscope
.endfunc
