; __reverse8: a byte with its bits in reverse order.
; In:       a
; Out:      a
; Clobbers: b
; Stack:    0
;
; Each bit must turn left by 1, 3, 5 or 7 places, so two merges of rotations do it.
; Takes 20 NOPs, with the ret; 18 bytes.

.section .text.__reverse8
.global __reverse8
.func __reverse8
    rlca
    ld b,a
    rlca
    rlca
    xor b
    and %10101010
    xor b                       ; even bits turned by 1, odd bits by 3
    ld b,a
    .rept 4
        rlca
    .endr
    xor b
    and %11001100
    xor b                       ; and half of them by 4 more
    ret
.endfunc
