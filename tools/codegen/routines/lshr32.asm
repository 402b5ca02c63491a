; __lshr32: an unsigned 32-bit value shifted right by 0 to 31.
; In:       dehl, b
; Out:      dehl
; Clobbers: a
; Stack:    0
;
; Moves whole bytes, then shifts by what is left.
; Takes 17 to 108 NOPs, with the ret; 33 bytes.

.section .text.__lshr32
.global __lshr32
.func __lshr32
.scope
    bit 4,b
    jr z,1f
    ex de,hl
    ld de,0
1:  bit 3,b
    jr z,1f
    ld l,h
    ld h,e
    ld e,d
    ld d,0
1:  ld a,b
    and 7
    ret z
1:  srl d
    rr e
    rr h
    rr l
    dec a
    jr nz,1b
    ret
.endscope
.endfunc
