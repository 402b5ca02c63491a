; __ashr8: a signed byte shifted right by 0 to 7.
; In:       a, b
; Out:      a
; Clobbers:
; Stack:    0
;
; One stage for each bit of the count.
; Takes 16 to 29 NOPs, with the ret; 26 bytes.

.section .text.__ashr8
.global __ashr8
.func __ashr8
.scope
    bit 0,b
    jr z,1f
    sra a
1:  bit 1,b
    jr z,1f
    .rept 2
        sra a
    .endr
1:  bit 2,b
    ret z
    .rept 4
        sra a
    .endr
    ret
.endscope
.endfunc
