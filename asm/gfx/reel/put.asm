; put: clip a stamp, and add it to the list that is being made. It is the whole of a function.
; In:         HL the Stamp, at a multiple of 8; E x in pixels, A y, which wraps;
;             at reel, the list's next entry, the screen line of y = 0, and the playfield's height
; Clobbers:   AF, BC, DE, HL
; Cost:       98 NOPs; cut by the top, about 45 more and 7 for each hidden pair of lines
;
; An entry is code, of which only the operands are written here:
;     ld de,screen : ld a,pairs : ld hl,data : call kernel
    add a,(hl)              ; its first line that is not empty
    ld c,a
    inc l
    ld b,(hl)               ; its pairs of lines
    inc l
    .rept {SHIFT}
    srl e
    .endr
    ld a,(hl)
    cp e                    ; the last column where it fits
    ret c
    ld a,({reel}+3)
    sub c
    jr c,.Labove
    rra
    cp b
    jr nc,.Lenter
    or a
    ret z
    ld b,a
.Lenter:
    ld a,({reel}+2)
    add a,c
    rlca                    ; a line's bits are now those of both bytes of its address
    rlca
    rlca
    ld c,a
    and &C0
    or e
    ex de,hl
    ld hl,({reel})
    inc l
    ld (hl),a
    inc l
    ld a,c
    or &C0
    ld (hl),a
    inc l
    inc l
    ld (hl),b
    inc l
    inc l
    ex de,hl
    inc l
    inc l
    ldi
    ldi
    inc e
    ldi
    ldi
    ld a,e
    cp {END}+1
    ret nc                  ; a full list has a spare entry, which is never run
    ld ({reel}),a
    ret

.Labove:
    xor a
    sub c
    srl a
    ld c,0
    rl c                    ; an odd line is hidden with its pair, so y becomes 0 or 1
    add a,c
    ld d,a
    ld a,b
    sub d
    ret c
    ret z
    ld b,a
    push hl
    push de
    call .Lenter
    pop bc
    pop hl
    inc l
    ld a,(hl)               ; the bytes in a pair of lines
    ex de,hl
    ld e,a
    ld d,0
    ld a,l
    sub 5
    ld l,a
    push hl
    ld a,(hl)
    inc l
    ld h,(hl)
    ld l,a
.Lskip:
    add hl,de
    djnz .Lskip
    ex de,hl
    pop hl
    ld (hl),e
    inc l
    ld (hl),d
