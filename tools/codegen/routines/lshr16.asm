; __lshr16: an unsigned word shifted right by 0 to 15.
; In:       hl, b
; Out:      hl
; Clobbers: a
; Stack:    0
;
; One stage for each bit of the count. The low byte is shifted in A.
; Takes 25 to 45 NOPs, with the ret; 43 bytes.

.section .text.__lshr16
.global __lshr16
.func __lshr16
.scope
    ld a,l
    bit 3,b
    jr z,1f
    ld a,h
    ld h,0
1:  bit 0,b
    jr z,1f
    srl h
    rra
1:  bit 1,b
    jr z,1f
    .rept 2
        srl h
        rra
    .endr
1:  bit 2,b
    jr z,1f
    .rept 4
        srl h
        rra
    .endr
1:  ld l,a
    ret
.endscope
.endfunc
