; table: draw pixels whose mask a table gives, reading them through the stack. Pen 0 is clear.
; In:         HL data, DE the top left byte on the screen, B the table's page
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       10.5*W*H + 8.3*H + 36 NOPs;
;             21*W*H + 32*H + 74 NOPs for a clipped part
    .set POPS,1
    .set TABLE,1

    .macro draw_byte
    .if INDEX & 1
    ld e,b
    .else
    ld e,c
    .endif
    ld a,(de)
    and (hl)
    or e
    ld (hl),a
    .endm

    .macro careful_byte
    ld c,(hl)
    ld a,(bc)
    ex de,hl
    and (hl)
    or c
    ld (hl),a
    ex de,hl
    .endm
