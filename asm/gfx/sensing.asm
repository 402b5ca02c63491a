; sensing: as masked.asm, and if it covers a pixel that is not pen 0, sets the word at touched.
; In:         HL data, DE the top left byte on the screen
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       15*W*H + 7.3*H + 35 NOPs over pen 0, and 4 more for each byte that it touches;
;             26*W*H + 29*H + 72 NOPs for a clipped part
    .set ENTRY,2
    .set POPS,1

    .macro draw_byte
    ld a,(hl)
    and c
    cp (hl)
    jr z,$+5
    ld ({touched}),hl
    or b
    ld (hl),a
    .endm

    .macro careful_byte
    .if BACKWARDS
    dec hl
    .endif
    ld a,(de)
    ld c,a
    and (hl)
    cp c
    jr z,$+6
    ld ({touched}),de
    inc hl
    or (hl)
    ld (de),a
    .if BACKWARDS
    dec hl
    .endif
    .endm
