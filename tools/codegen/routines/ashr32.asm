; __ashr32: a signed 32-bit value shifted right by 0 to 31.
; In:       dehl, b
; Out:      dehl
; Clobbers: a
; Stack:    0
;
; Moves whole bytes, then shifts by what is left.
; Takes 20 to 109 NOPs, with the ret; 34 bytes.

.section .text.__ashr32
.global __ashr32
.func __ashr32
.scope
    ld a,d
    add a,a
    sbc a,a                     ; the sign in every bit
    bit 4,b
    jr z,1f
    ex de,hl
    ld d,a
    ld e,a
1:  bit 3,b
    jr z,1f
    ld l,h
    ld h,e
    ld e,d
    ld d,a
1:  ld a,b
    and 7
    ret z
1:  sra d
    rr e
    rr h
    rr l
    dec a
    jr nz,1b
    ret
.endscope
.endfunc
