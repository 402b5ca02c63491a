; __lshr_wide: shifts the unsigned value of B bytes at HL right by C bits.
; In:       hl, b, c
; Out:
; Clobbers: a, b, c, d, e, h, l
; Stack:    4
;
; B is 1 to 32, and C is less than 8 times B. Moves whole bytes, then shifts only those that were
; kept.
; Takes 97 to 706 NOPs for 8 bytes, with the ret; 52 bytes.

.section .text.__lshr_wide
.global __lshr_wide
.func __lshr_wide
.scope
    ld a,c
    and 7
    push af                     ; the odd bits; zero if there are none
    xor c
    .rept 3
        rrca
    .endr
    ld c,a
    ld a,b
    sub c                       ; C bytes go, and A are kept
    ld d,h
    ld e,l
    ld b,0
    add hl,bc
    push bc
    ld c,a
    ldir
    pop bc
    ld h,d
    ld l,e
    dec de                      ; the highest byte that is kept
    ld b,c
    ld c,a
    xor a
    inc b
    jr 2f
1:  ld (hl),a
    inc hl
2:  djnz 1b
    pop af
    ret z
next_bit:
    ld h,d
    ld l,e
    ld b,c
    srl (hl)
    jr 2f
1:  dec hl
    rr (hl)
2:  djnz 1b
    dec a
    jr nz,next_bit
    ret
.endscope
.endfunc
