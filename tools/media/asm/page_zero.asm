; The last step of a loader: leave the machine as RUN" does, and start the program.
; It runs at &0000, the one place that neither the program nor the screen can cover.
; Needs: ENTRY, STACK, MODE_AND_ROMS; PENS, a list with the border first; interrupts off

        ld hl,&C000
        ld de,&C001
        ld bc,&3FFF
        ld (hl),l
        ldir

        ld hl,pens
        ld bc,&7F10
pen:    out (c),c
        ld a,(hl)
        out (c),a
        inc hl
        dec c
        jp p,pen
        ld c,MODE_AND_ROMS
        out (c),c

        ld sp,STACK
        jp ENTRY

pens:   .byte PENS

        .space &38 - $
        ei                          ; in place of the firmware's interrupt handler
        ret

        .space &3E - $
from_rom:
        rst 0
        .space &40 - $
