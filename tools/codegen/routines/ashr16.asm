; __ashr16: a signed word shifted right by 0 to 15.
; In:       hl, b
; Out:      hl
; Clobbers: a
; Stack:    0
;
; One stage for each bit of the count. The low byte is shifted in A.
; Takes 25 to 48 NOPs, with the ret; 46 bytes.

.section .text.__ashr16
.global __ashr16
.func __ashr16
.scope
    ld a,l
    bit 3,b
    jr z,1f
    ld l,h
    ld a,h
    add a,a
    sbc a,a
    ld h,a
    ld a,l
1:  bit 0,b
    jr z,1f
    sra h
    rra
1:  bit 1,b
    jr z,1f
    .rept 2
        sra h
        rra
    .endr
1:  bit 2,b
    jr z,1f
    .rept 4
        sra h
        rra
    .endr
1:  ld l,a
    ret
.endscope
.endfunc
