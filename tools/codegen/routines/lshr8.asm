; __lshr8: an unsigned byte shifted right by 0 to 7.
; In:       a, b
; Out:      a
; Clobbers:
; Stack:    0
;
; One stage for each bit of the count.
; Takes 16 to 27 NOPs, with the ret; 24 bytes.

.section .text.__lshr8
.global __lshr8
.func __lshr8
.scope
    bit 0,b
    jr z,1f
    srl a
1:  bit 1,b
    jr z,1f
    .rept 2
        srl a
    .endr
1:  bit 2,b
    ret z
    .rept 4
        rrca
    .endr
    and &0F
    ret
.endscope
.endfunc
