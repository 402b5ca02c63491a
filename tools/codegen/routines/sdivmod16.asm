; __sdivmod16: quotient and remainder of two signed words, rounded towards zero.
; In:       hl, bc
; Out:      hl, de
; Clobbers: a, b, c
; Stack:    6
; Uses:     __udivmod16
;
; Divides the magnitudes. The remainder has the dividend's sign.
; Takes 26 to 238 NOPs, with the ret; 42 bytes.

.section .text.__sdivmod16
.global __sdivmod16
.func __sdivmod16
.scope
    bit 7,b
    jr nz,negative_divisor
by_magnitude:
    bit 7,h
    jp z,__udivmod16
    xor a
    sub l
    ld l,a
    sbc a,a
    sub h
    ld h,a
    call __udivmod16
    xor a
    sub e
    ld e,a
    sbc a,a
    sub d
    ld d,a
negate_quotient:
    xor a
    sub l
    ld l,a
    sbc a,a
    sub h
    ld h,a
    ret
negative_divisor:
    xor a
    sub c
    ld c,a
    sbc a,a
    sub b
    ld b,a
    call by_magnitude
    jr negate_quotient
.endscope
.endfunc
