; __shl_wide: shifts the B bytes at HL left by C bits.
; In:       hl, b, c
; Out:
; Clobbers: a, b, c, d, e, h, l
; Stack:    4
;
; B is 1 to 32, and C is less than 8 times B. Moves whole bytes, then shifts only those that were
; kept.
; Takes 21 to 640 NOPs for 8 bytes, with the ret; 53 bytes.

.section .text.__shl_wide
.global __shl_wide
.func __shl_wide
.scope
    ld a,c
    and 7
    push af                     ; the odd bits; zero if there are none
    xor c
    .rept 3
        rrca
    .endr
    jr z,by_bits
    ld e,b
    ld d,0
    add hl,de
    dec hl
    ld c,a
    ld a,b
    sub c                       ; C bytes go, and A are kept
    ld b,d
    ld d,h
    ld e,l
    sbc hl,bc
    push bc
    ld c,a
    lddr
    pop bc
    ld b,c
1:  inc hl
    ld (hl),0
    djnz 1b
    inc hl
    ld b,a
by_bits:
    pop af
    ret z
    ld c,b
    ex de,hl
next_bit:
    ld h,d
    ld l,e
    ld b,c
    or a
1:  rl (hl)
    inc hl
    djnz 1b
    dec a
    jr nz,next_bit
    ret
.endscope
.endfunc
