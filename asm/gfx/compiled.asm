; compiled: what a compiled sprite calls when one of its rows may cross a page. If one does, this
; draws the sprite from its data.
; In:         HL data, DE the top left byte on the screen, B the page of the mask table, if any
; Out:        carry if it was drawn; if not, DE is kept
; Clobbers:   AF, BC, DE, HL, IX
    .equ ROWS,({HEIGHT}+14)/8
    .equ ROW_STEP,STRIDE
    .equ REACH,{WIDTH}
    test_rows
    or a
    jr .Lend
.Lcrosses:
    ld a,b
    ld ({job}+2),a
    ld bc,{HEIGHT}*256+{WIDTH}
    xor a
    call {careful}
    scf
.Lend:
