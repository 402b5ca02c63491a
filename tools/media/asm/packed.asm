; The start of a packed program. It takes over the machine, and moves the rest of the loader
; out of the program's way.
; Needs: LOAD, LENGTH, ENTRY, STREAM_LENGTH, UNPACKER, UNPACKER_LENGTH; the table `unpacker`,
;        which the stream follows; with HAS_BANKS, `fill_banks`

        jr start
        .byte "ZX02"                ; this and the next line are for tools that read the file
        .word LOAD, LENGTH, ENTRY, STREAM_LENGTH, unpacker + UNPACKER_LENGTH

start:  di
        ld bc,&FA7E                 ; stop the disc motor, as the firmware would have
        xor a
        out (c),a
        .if HAS_BANKS
        call fill_banks
        .endif
        ld hl,unpacker
        ld de,UNPACKER
        ld bc,UNPACKER_LENGTH
        ldir
        dec hl                      ; HL = the byte before the stream
        jp UNPACKER
