; opaque_translated: copy a rectangle through a table, which mirrors or recolours each byte.
; In:         HL data, DE the top left byte on the screen, B the table's page
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       7.5*W*H + 8.3*H + 37 NOPs;
;             16*W*H + 32*H + 74 NOPs for a clipped part
    .set POPS,1
    .set TABLE,1

    .macro draw_byte
    .if INDEX & 1
    ld e,b
    .else
    ld e,c
    .endif
    ld a,(de)
    ld (hl),a
    .endm

    .macro careful_byte
    ld c,(hl)
    ld a,(bc)
    ld (de),a
    .endm
