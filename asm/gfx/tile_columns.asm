; tile_columns: draw a block of cells a column at a time. It follows tile_lines.asm.
; In:         HL the first cell, DE its top left byte on the screen, B rows (1..), C columns (1..);
;             at grid, the cells in a row of the map and the page of the tiles
; Clobbers:   AF, BC, DE, HL, IX, IY, the shadow registers
; Interrupts: off between tiles, or with ON_TIME only as it takes one; modifies itself
; Cost:       113*W*H + 34*W + 50 NOPs for W by H cells of 2 bytes
;
; With HALF, it draws only the left (1) or right (2) byte of one column of such cells, at any address.
    .equ HALF,{HALF}
    .equ ON_TIME,{ON_TIME}
    ld a,({grid}+2)
    ld (.Lpage+1),a
    ld a,({state})          ; the opcode that leaves interrupts as they were
    ld (.Lallow),a
    ld (.Lallow_at_end),a
    ld (.Lstack+1),sp
    .if HALF == 0
    ld iyl,c
    ld iyh,b
    .endif
    push de
    ld de,({grid})
    exx
    pop hl
    ld de,STRIDE-4*&800     ; from the last line stored to the tile below
    before_tiles
    .if HALF == 0
.Lcolumn:
    ld (.Lscreen+1),hl
    exx
    ld (.Lcells+1),hl
    ld b,iyh
    .else
    exx
    .endif

.Ltile:
    ld a,(hl)
    add hl,de
    .rept 2+(WIDTH < 8)+(WIDTH < 4)
    rrca
    .endr
    ld c,a
    and 256-WIDTH*8
    ld ixl,a
    xor c
.Lpage:
    add a,0
    ld ixh,a
    take_tile ix
    exx
.Lallow:
    ei                      ; from after the pop
    pop bc
    .if HALF == 0
    pop_tile
    .else
    .rept 8,line
    .if line
    .set nth,line
    find_step
    .if RISES
    set CHANGED,h
    .else
    res CHANGED,h
    .endif
    pop bc
    .endif
    .if (line+HALF) & 1
    ld (hl),c
    .else
    ld (hl),b
    .endif
    .endr
    .endif
    add hl,de
    res 3,h                 ; undoes a carry out of the offset
    leave_tile {spare}
    exx
    djmp .Ltile

    .if HALF == 0
.Lcells:
    ld hl,0
    inc hl
    exx
.Lscreen:
    ld hl,0
    ld bc,WIDTH
    add hl,bc
    res 3,h
    dec iyl
    jmp nz,.Lcolumn
    .endif
.Lstack:
    ld sp,0
.Lallow_at_end:
    ei
