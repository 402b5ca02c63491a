; __mul8: product of two bytes, modulo 256.
; In:       b, c
; Out:      a
; Clobbers:
; Stack:    0
;
; Doubles and adds, from the top bit of B. Quicker when B is under 16.
; Takes 30 to 53 NOPs, with the ret; 50 bytes.

.section .text.__mul8
.global __mul8
.func __mul8
.scope
    ld a,b
    and &F0
    jr z,low_nibble
    add a,a
    sbc a,a
    and c                       ; bit 7 times C
    .rept 3,n
        add a,a
        bit 6-n,b
        jr z,1f
        add a,c
    1:
    .endr
    add a,a
low_nibble:
    .rept 3,n
        bit 3-n,b
        jr z,1f
        add a,c
    1:  add a,a
    .endr
    bit 0,b
    ret z
    add a,c
    ret
.endscope
.endfunc
