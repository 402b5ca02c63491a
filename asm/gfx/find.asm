; find: the address of a rectangle that is wholly on the canvas. It follows locate.asm.
; In:         as locate.asm
; Out:        DE its top left byte, or with BOTTOM its bottom left; 0 if it is cut
; Clobbers:   AF, BC, HL
    .equ BOTTOM,{BOTTOM}

    .macro when_whole
    jr .Lend
    .endm

    .macro when_cut
    ld de,0
    .endm

    locate
.Lend:
