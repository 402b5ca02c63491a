; draw: draw a Sprite at a place on the canvas. It follows locate.asm, and is the whole of a function.
; In:         HL the Sprite, DE x in pixels, BC y
; Clobbers:   AF, BC, DE, HL, IX
;
; After its size a Sprite holds code that loads the kernel's arguments and jumps to it. The kernel
; returns to the caller.
    .equ BOTTOM,0

    .macro when_whole
    jp (hl)
    .endm

    .macro when_cut
    call {cut}
    .endm

    locate
