; glyph: draw a character of eight lines from a font of one bit to a pixel.
; In:         HL the glyph's lines, DE the top left byte on the screen, B the page of the ink table
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on
; Cost:       80*W + 100 NOPs in modes 0 and 1;
;             159 NOPs in mode 2
;
; The table is indexed by a screen byte's bits of the line where they stand, so nothing is shifted.
; In mode 2 it holds just the paper, and the ink XOR the paper.
    .equ PIXELS,{PIXELS}                ; in a byte
    .set TABLE,1
    .set SCREEN_IN_DE,1
    .set HOOKS,1
    .set OWN_FALLBACK,1

    .macro enter
    ld b,h
    ld c,l
    .if PIXELS == 8
    ld h,a
    ld l,1
    ld a,(hl)
    dec l
    ld l,(hl)
    .endif
    .endm

    .macro leave
    .endm

    .macro draw_byte
    ld a,(bc)
    .if PIXELS == 8
    and h
    xor l
    .else
    and ((1 << PIXELS)-1) << (8-PIXELS*(COLUMN+1))
    ld l,a
    ld a,(hl)
    .endif
    ld (de),a
    .if INDEX % WIDTH == WIDTH-1
    inc bc
    .endif
    .endm

    .macro fall_back
    .endm
