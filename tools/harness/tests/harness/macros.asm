; What the test programs share. All of them change BC.

    .macro send port, value
    ld bc,\port * 256 + ((\value) & 255)
    out (c),c
    .endm

    .macro crtc register, value
    send &BC, \register
    send &BD, \value
    .endm

    ; The colour is the byte that the Gate Array takes.
    .macro ink pen, colour
    send &7F, \pen
    send &7F, \colour
    .endm

    .macro mode number
    send &7F, &8C + \number
    .endm

    .macro psg register, value
    send &F4, \register
    send &F6, &C0
    send &F6, 0
    send &F4, \value
    send &F6, &80
    send &F6, 0
    .endm

    ; Reads a line of the keyboard into A.
    .macro scan line
    send &F4, 14
    send &F6, &C0
    send &F6, 0
    send &F7, &92
    send &F6, &40 + \line
    ld b,&F4
    in a,(c)
    send &F6, 0
    send &F7, &82
    .endm

    ; Waits for the start of VSYNC. Changes A.
    .macro vsync
    ld b,&F5
8:  in a,(c)
    rra
    jr c,8b
9:  in a,(c)
    rra
    jr nc,9b
    .endm

    ; Points the interrupt at a routine. Changes A and HL.
    .macro handler routine
    ld a,&C3
    ld (&38),a
    ld hl,\routine
    ld (&39),hl
    .endm

    .macro print
    ld bc,&FFF0
    out (c),a
    .endm

    ; Changes A.
    .macro mark id
    ld a,\id
    ld bc,&FFF1
    out (c),a
    .endm

    .macro exit
    ld bc,&FFF2
    out (c),0
    .endm
