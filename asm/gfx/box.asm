; box: fill a rectangle of one size with one byte.
; In:         DE the top left byte on the screen, B and C both the byte
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: from 6 bytes wide it pushes, and turns them off from each line's last push to the next
;             line's first, when the word under SP is outside the box; if they are off already it
;             takes the slower loop, which is the only one with ON_TIME. Modifies itself
; Cost:       3*W*H + 7*H + 20 NOPs up to 5 bytes wide;
;             2*W*H + 12.5*H + 45 NOPs from there on
    .set MOVES_SP,({WIDTH} >= 6) & ({ON_TIME} == 0)
    .set OVERSHOOT,MOVES_SP & (({WIDTH} & 1) == 0)
    .set OWN_LINE,1
    .set HOOKS,1
    .set OWN_FALLBACK,1

    .macro enter
    .if MOVES_SP & (WIDE == 0)
    ld a,l
    add a,WIDTH & -2
    ld l,a
    .endif
    .endm

    .macro leave
    .if MOVES_SP
    ei
    .endif
    .endm

    .macro draw_line
    .if MOVES_SP & (WIDE == 0)
    .if WIDTH & 1
    ld (hl),c
    .endif
    ld sp,hl
    ei
    .rept WIDTH/2-1
    push bc
    .endr
    di
    push bc
    .else
    ld (hl),c
    .rept WIDTH-1
    .if SECOND
    go_left
    .else
    go_right
    .endif
    ld (hl),c
    .endr
    .endif
    .endm

; To fill.asm.
    .macro fall_back
    ld hl,HEIGHT*256+WIDTH
    .endm
