; masked_no_stack: draw pairs of mask and pixels, with no use of SP. masked.asm does its clipping.
; In:         HL data, DE the top left byte on the screen
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on
; Cost:       13*W*H + 8*H + 20 NOPs
    .set ENTRY,2
    .set SCREEN_IN_DE,1

    .macro draw_byte
    ld a,(de)
    and (hl)
    inc hl
    or (hl)
    inc hl
    ld (de),a
    .endm
