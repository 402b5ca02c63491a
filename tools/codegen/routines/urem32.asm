; __urem32: remainder of two unsigned 32-bit values; BC points at the divisor.
; In:       dehl, bc
; Out:      dehl
; Clobbers: a, b, c, ix, iy
; Stack:    12
; Uses:     __udiv32
;
; Takes 89 to 725 NOPs, with the ret; 10 bytes.

.section .text.__urem32
.global __urem32
.func __urem32
    call __udiv32
    ld d,iyh
    ld e,iyl
    ld h,b
    ld l,c
    ret
.endfunc
