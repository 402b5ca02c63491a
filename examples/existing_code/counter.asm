; Stands for a library that comes only as a binary. To remake that: pasmo counter.asm counter.bin
; Each call adds E to a total, and gives the total in HL.

        org &9000
        ld hl,(total)
        ld d,0
        add hl,de
        ld (total),hl
        ret
total:  defw 1000
