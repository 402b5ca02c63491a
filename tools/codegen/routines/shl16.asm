; __shl16: a word shifted left by 0 to 15.
; In:       hl, b
; Out:      hl
; Clobbers:
; Stack:    0
;
; One stage for each bit of the count.
; Takes 21 to 43 NOPs, with the ret; 26 bytes.

.section .text.__shl16
.global __shl16
.func __shl16
.scope
    bit 3,b
    jr z,1f
    ld h,l
    ld l,0
1:  bit 0,b
    jr z,1f
    add hl,hl
1:  bit 1,b
    jr z,1f
    .rept 2
        add hl,hl
    .endr
1:  bit 2,b
    ret z
    .rept 4
        add hl,hl
    .endr
    ret
.endscope
.endfunc
