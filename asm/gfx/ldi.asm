; ldi: copy a rectangle that is stored in reading order, with no use of SP.
; In:         HL data, DE the top left byte on the screen
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on
; Cost:       5*W*H + 11*H + 20 NOPs;
;             13*W*H + 28.5*H + 32 NOPs for a clipped part
    .set SCREEN_IN_DE,1
    .set ZIGZAG,0
    .set OWN_LINE,1
    .set OVERSHOOT,1

    .macro draw_line
    .if WIDE
    push de
    .else
    ld a,e
    .endif
    .rept WIDTH
    ldi
    .endr
    .if WIDE
    pop de
    .else
    ld e,a
    .endif
    .endm

    .macro careful_byte
    ld a,(hl)
    ld (de),a
    .endm
