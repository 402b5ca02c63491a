; __sdivmod8: quotient and remainder of two signed bytes, rounded towards zero.
; In:       l, c
; Out:      a, h
; Clobbers: c, l
; Stack:    4
; Uses:     __udivmod8
;
; Divides the magnitudes. The remainder has the dividend's sign.
; Takes 19 to 108 NOPs, with the ret; 31 bytes.

.section .text.__sdivmod8
.global __sdivmod8
.func __sdivmod8
.scope
    bit 7,c
    jr nz,negative_divisor
by_magnitude:
    bit 7,l
    jp z,__udivmod8
    xor a
    sub l
    ld l,a
    call __udivmod8
    ld l,a
    xor a
    sub h
    ld h,a
    xor a
    sub l
    ret
negative_divisor:
    xor a
    sub c
    ld c,a
    call by_magnitude
    neg
    ret
.endscope
.endfunc
