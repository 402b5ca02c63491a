; __shl8: a byte shifted left by 0 to 7.
; In:       a, b
; Out:      a
; Clobbers:
; Stack:    0
;
; One stage for each bit of the count.
; Takes 16 to 22 NOPs, with the ret; 19 bytes.

.section .text.__shl8
.global __shl8
.func __shl8
.scope
    bit 0,b
    jr z,1f
    add a,a
1:  bit 1,b
    jr z,1f
    .rept 2
        add a,a
    .endr
1:  bit 2,b
    ret z
    .rept 4
        add a,a
    .endr
    ret
.endscope
.endfunc
