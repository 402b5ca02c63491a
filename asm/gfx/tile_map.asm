; tile_map: draw a block of cells of a map, in tiles of eight lines. It follows tile_lines.asm.
; In:         HL the first cell, DE its top left byte on the screen, B rows (1..), C columns (1..),
;             A the page of the tiles, IX the cells to skip between rows
; Clobbers:   AF, BC, DE, HL, IX, the shadow registers
; Interrupts: off between tiles, or with ON_TIME only as it takes one; modifies itself
; Cost:       108*W*H + 23*H + 67 NOPs for W by H cells of 2 bytes;
;             179*W*H + 23*H + 67 NOPs for cells of 4;
;             322*W*H + 23*H + 67 NOPs for cells of 8
    .equ ON_TIME,{ON_TIME}
    ld (.Lskip+1),ix
    ld ixl,b
    ld b,c
    ld c,a
    ld a,b
    ld (.Lcolumns+1),a
    .rept (WIDTH >= 2)+(WIDTH >= 4)+(WIDTH >= 8)
    add a,a
    .endr
    neg
    add a,STRIDE
    ld (.Lgap+1),a
    ld a,({state})          ; the opcode that leaves interrupts as they were
    ld (.Lallow),a
    ld (.Lallow_at_end),a
    ld (.Lstack+1),sp
    push de
    ex de,hl
    exx
    pop hl
    ld de,WIDTH-4*&800      ; from the last line stored to the next tile
    before_tiles

.Lrow:
    exx
.Lcolumns:
    ld b,0
.Ltile:
    ld a,(de)
    inc de
    .rept 2+(WIDTH < 8)+(WIDTH < 4)
    rrca
    .endr
    ld h,a
    and 256-WIDTH*8
    ld l,a
    xor h
    add a,c
    ld h,a
    take_tile hl
    exx
.Lallow:
    ei                      ; from after the pop
    pop bc
    pop_tile
    add hl,de
    res 3,h                 ; undoes a carry out of the offset
    leave_tile {spare}
    exx
    djmp .Ltile

.Lskip:
    ld hl,0
    add hl,de
    ex de,hl
    exx
.Lgap:
    ld bc,0
    add hl,bc
    res 3,h
    dec ixl
    jp nz,.Lrow
.Lstack:
    ld sp,0
.Lallow_at_end:
    ei
