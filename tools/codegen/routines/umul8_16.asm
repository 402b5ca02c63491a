; __umul8_16: full product of two unsigned bytes.
; In:       b, c
; Out:      hl
; Clobbers: a
; Stack:    0
;
; Adds and halves in A, which beats doubling in HL. The product's low bits enter L as the
; multiplier's leave it.
; Takes 54 NOPs, with the ret; 52 bytes.

.section .text.__umul8_16
.global __umul8_16
.func __umul8_16
.scope
    ld a,b
    rra
    ld l,a
    sbc a,a
    and c                       ; bit 0 times C
    rra
    rr l
    .rept 7
        jr nc,1f
        add a,c
    1:  rra
        rr l
    .endr
    ld h,a
    ret
.endscope
.endfunc
