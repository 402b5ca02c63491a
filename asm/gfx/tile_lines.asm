; What the kernels that draw tiles share. It emits nothing.
;
; A tile lies on its own grid, so it crosses neither a page nor a character row. Its lines are stored
; in Gray-code order (0 1 3 2 6 7 5 4), in which each step changes one bit, and every other one
; runs from right to left.
    .equ WIDTH,{WIDTH}
    .equ HEIGHT,{HEIGHT}
    .set FIRST,0            ; the stored lines that pop_tile draws, from an even one
    .set LINES,HEIGHT

; The bit of the address's high byte that the step before the tile's nth line changes, and its new value.
    .macro find_step
    .set CHANGED,3+((nth & 1) == 0)+((nth & 3) == 0)
    .set RISES,((nth ^ (nth >> 1)) >> (CHANGED-3)) & 1
    .endm

; The tile at SP to HL, which ends at the left of the last line stored. BC holds its first word.
    .macro pop_tile
    .rept LINES,line
    .if line
    .set nth,FIRST+line
    find_step
    .if RISES
    set CHANGED,h
    .else
    res CHANGED,h
    .endif
    .endif
    .rept WIDTH,column
    .if column & 1
    ld (hl),b
    .else
    .if line | column
    pop bc
    .endif
    ld (hl),c
    .endif
    .if column < WIDTH-1
    .if line & 1
    dec l
    .else
    inc l
    .endif
    .endif
    .endr
    .endr
    .endm

; Between two tiles, BC is not the word under SP, so an interrupt would spoil a tile. Interrupts are off from
; the one to the other; or with ON_TIME, SP waits at a spare word, which takes 3 NOPs more.
    .macro before_tiles
    .if ON_TIME == 0
    di
    .endif
    .endm

    .macro take_tile address
    .if ON_TIME
    di
    .endif
    ld sp,\address
    .endm

    .macro leave_tile spare
    .if ON_TIME
    ld sp,\spare+2
    .else
    di
    .endif
    .endm
