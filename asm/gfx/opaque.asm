; opaque: copy a rectangle, reading it through the stack. It also puts a saved background back.
; In:         HL data, DE the top left byte on the screen
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       4.5*W*H + 7.3*H + 36 NOPs;
;             13*W*H + 29*H + 62 NOPs for a clipped part
    .set POPS,1

    .macro draw_byte
    .if INDEX & 1
    ld (hl),b
    .else
    ld (hl),c
    .endif
    .endm

    .macro careful_byte
    ld a,(hl)
    ld (de),a
    .endm
