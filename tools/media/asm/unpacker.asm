; Runs above the program. It moves the stream up until the output cannot catch up with it, and
; unpacks it in place.
; In:    HL the byte before the stream's head
; Needs: LOAD, STREAM (where the stream goes), HEAD_LENGTH, TAIL, TAIL_LENGTH; `unzx0`; the table
;        `page_zero`

        ld sp,stack
        ld bc,HEAD_LENGTH
        add hl,bc
        ld de,STREAM + HEAD_LENGTH - 1
        lddr
        .if TAIL_LENGTH
        ld hl,TAIL
        ld de,STREAM + HEAD_LENGTH
        ld bc,TAIL_LENGTH
        ldir
        .endif

        ld hl,page_zero
        ld de,0
        ld bc,&40
        ldir

        ld hl,STREAM
        ld de,LOAD
        call unzx0
        rst 0

        .space 8
stack:
