; __udivmod8: quotient and remainder of two unsigned bytes.
; In:       l, c
; Out:      a, h
; Clobbers: l
; Stack:    0
;
; The quotient's bits enter L inverted, from the carry, as the dividend's leave it.
; Takes 10 to 68 NOPs, with the ret; 69 bytes.

.section .text.__udivmod8
.global __udivmod8
.func __udivmod8
.scope
    ld a,l
    cp c
    jr c,smaller
    xor a
    .rept 8
        rl l
        rla
        cp c
        jr c,1f
        sub c
    1:
    .endr
    ld h,a
    ld a,l
    rla
    cpl
    ret
smaller:
    ld h,a
    xor a
    ret
.endscope
.endfunc
