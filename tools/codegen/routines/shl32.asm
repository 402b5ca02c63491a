; __shl32: a 32-bit value shifted left by 0 to 31.
; In:       dehl, b
; Out:      dehl
; Clobbers: a
; Stack:    0
;
; Moves whole bytes, then shifts by what is left.
; Takes 17 to 101 NOPs, with the ret; 30 bytes.

.section .text.__shl32
.global __shl32
.func __shl32
.scope
    bit 4,b
    jr z,1f
    ex de,hl
    ld hl,0
1:  bit 3,b
    jr z,1f
    ld d,e
    ld e,h
    ld h,l
    ld l,0
1:  ld a,b
    and 7
    ret z
1:  add hl,hl
    rl e
    rl d
    dec a
    jr nz,1b
    ret
.endscope
.endfunc
