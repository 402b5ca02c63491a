; blend: combine a rectangle with the screen by XOR (0), OR (1) or AND (2).
; In:         HL data, DE the top left byte on the screen
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       7.5*W*H + 7.3*H + 36 NOPs;
;             15*W*H + 29*H + 62 NOPs for a clipped part
    .equ BLEND,{BLEND}
    .set POPS,1

    .macro combine
    .if BLEND == 0
    xor (hl)
    .elseif BLEND == 1
    or (hl)
    .else
    and (hl)
    .endif
    .endm

    .macro draw_byte
    .if INDEX & 1
    ld a,b
    .else
    ld a,c
    .endif
    combine
    ld (hl),a
    .endm

    .macro careful_byte
    ld a,(de)
    combine
    ld (de),a
    .endm
