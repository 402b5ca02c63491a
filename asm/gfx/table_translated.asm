; table_translated: as table.asm, through two tables that also mirror or recolour each byte.
; In:         HL data, DE the top left byte on the screen, B the first table's page
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       12.5*W*H + 8.3*H + 36 NOPs;
;             28*W*H + 32*H + 74 NOPs for a clipped part
;
; The second table gives the pixels, and the first the mask with those pixels set too. So they can
; be applied in either order, and H changes once for each byte.
    .set POPS,1
    .set TABLE,1
    .set SCREEN_IN_DE,1

    .macro draw_byte
    ld a,(de)
    .if INDEX & 1
    ld l,b
    or (hl)
    dec h
    and (hl)
    .else
    ld l,c
    and (hl)
    inc h
    or (hl)
    .endif
    ld (de),a
    .endm

    .macro careful_byte
    ld c,(hl)
    ex de,hl
    ld a,(bc)
    and (hl)
    ld (hl),a
    inc b
    ld a,(bc)
    dec b
    or (hl)
    ld (hl),a
    ex de,hl
    .endm
