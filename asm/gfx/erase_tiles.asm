; erase_tiles: draw the cells under each noted sprite again. It follows tile_lines.asm, and is the whole
; of a function. renderer/tiled.rs lays out the list.
; In:         HL the list, A the page of the tiles; at rows, the cells before each row of the map
; Clobbers:   AF, BC, DE, HL, IX, IY, the shadow registers
; Interrupts: off between tiles, or with ON_TIME only as it takes one; modifies itself
; Cost:       about 160 NOPs a sprite and 30 a row; 108 a cell of 2 bytes, and 70 for half of one
;
; A rectangle grows to whole columns and to halves of rows, as far as the canvas and the map go. Where the
; canvas ends within a half, that is drawn by single lines.
;
; In a row, HL is the screen and DE its step, IY the first cell, IXH the columns and IXL the lines to come.
; The other DE is the next cell, B counts the cells, and C is the page.
    .equ ON_TIME,{ON_TIME}
    .equ ORIGIN,.Lorigin
    .equ DOUBLINGS,1+(WIDTH > 2)+(WIDTH > 4)

    .macro open_row
    exx
    ld e,iyl
    ld d,iyh
    ld b,ixh
    .endm

; SP is the next cell's tile, from its stored line FIRST.
    .macro find_tile
    ld a,(de)
    inc de
    .rept 5-DOUBLINGS
    rrca
    .endr
    ld h,a
    and 256-WIDTH*8
    ld l,a
    xor h
    add a,c
    ld h,a
    .if FIRST
    set 2+DOUBLINGS,l
    .endif
    take_tile hl
    exx
    .endm

; The `ei` before this lets no interrupt in until after the pop.
    .macro draw_tile
    pop bc
    pop_tile
    add hl,de
    res 3,h                 ; undoes a carry out of the offset
    leave_tile {spare}
    exx
    .endm

    exx
    ld (.Lnext+1),sp
    ld c,a
    exx
    ld a,({state})          ; the opcode that leaves interrupts as they were
    ld (.Lallow),a
    ld (.Lallow_lower),a
    ld (.Lallow_whole),a
    ld (.Lallow_upper),a
    ld (.Lallow_lines),a
    ld de,.Lorigin
    ldi
    ldi
    ld de,.Lfirst+2
    ldi
    ldi
    ld de,.Llines+1
    ldi
    ldi
    ld de,.Llast_byte+1
    ldi
    inc hl
    ld (.Lnote+1),hl
    ld hl,({rows}+2)
    ld (.Lpitch+1),hl

.Lnext:
    ld sp,0
.Lallow:
    ei
.Lnote:
    ld hl,0
    ld a,(hl)               ; the height
    or a
    ret z
    ld c,a
    inc l
    ld b,(hl)               ; STRIDE less the width
    inc hl
    ld e,(hl)               ; the column
    inc l
    ld d,(hl)               ; the line
    inc hl
    ld (.Lnote+1),hl

    ld a,e
    sub b
    add a,STRIDE-1
.Llast_byte:
    cp 0
    jr c,.Lcolumns
    ld a,(.Llast_byte+1)
.Lcolumns:
    or WIDTH-1
    sub e
    jr c,.Lnote
    rra
    .rept DOUBLINGS-1
    srl a
    .endr
    inc a
    ld ixh,a
    .rept DOUBLINGS
    add a,a
    .endr
    cpl
    add a,STRIDE+1
    ld (.Lgap+1),a

.Llines:
    ld hl,0                 ; the first and last lines that may be drawn
    ld a,d
    add a,l
    ld d,a
    add a,c
    dec a
    or 3
    cp h
    jr nc,.Ltop
    ld h,a
.Ltop:
    ld a,d
    and &FC
    cp l
    jr nc,.Lcount
    ld a,l
.Lcount:
    ld d,a
    ld a,h
    sub d
    jr c,.Lnote
    inc a
    ld ixl,a

    ld a,d
    and &F8
    rrca
    rrca
    add a,lo({rows})
    ld l,a
    ld h,hi({rows})
    ld a,e
    and 256-WIDTH
    ld e,a
    .rept DOUBLINGS
    rrca
    .endr
    add a,(hl)
    ld c,a
    inc l
    adc a,(hl)
    sub c
    ld b,a
.Lfirst:
    ld iy,0
    add iy,bc
    ld a,d
    ld d,0
    .if STRIDE != 64
    ld b,d
    .endif
    find_address
    ex de,hl

.Lrest:
    ld a,h
    and &38
    jr nz,.Lfrom_within
    ld de,WIDTH-4*&800      ; from the last line stored to the first of the next tile
    before_tiles
    ld a,ixl
    sub 8
    jmp nc,.Lwhole_row
    add a,8
    jmp .Lshort
.Lfrom_within:
    cp &20
    jmp nz,.Lone_line
    ld a,ixl
    sub 4
    jmp c,.Lone_line
    ld ixl,a
    set 4,h
    ld de,WIDTH+2*&800
    open_row
    before_tiles
    .set FIRST,4
    .set LINES,4
.Llower:
    find_tile
.Lallow_lower:
    ei
    draw_tile
    djmp .Llower
    exx
    res 4,h
    res 5,h
    ld de,WIDTH-4*&800
    exx
    ld a,ixl
    sub 8
    jmp c,.Llast_row
.Lpitch:
    ld de,0
    add iy,de
    exx
.Lgap:
    ld bc,0
    add hl,bc
    res 3,h
.Lwhole_row:
    ld ixl,a
    open_row
    .set FIRST,0
    .set LINES,8
.Lwhole:
    find_tile
.Lallow_whole:
    ei
    draw_tile
    djmp .Lwhole
    ld a,ixl
    sub 8
    jmp nc,.Lpitch
.Llast_row:
    exx
    add a,8
    jmp z,.Lnext
    ld bc,(.Lpitch+1)
    add iy,bc
    ld bc,(.Lgap+1)
    add hl,bc
    res 3,h
.Lshort:
    cp 4
    jmp nz,.Lby_lines

    ld de,WIDTH-2*&800
    open_row
    .set LINES,4
.Lupper:
    find_tile
.Lallow_upper:
    ei
    draw_tile
    djmp .Lupper
    exx
    jmp .Lnext

.Lby_lines:
    ld sp,(.Lnext+1)
.Lallow_lines:
    ei
.Lone_line:
    push hl
    ex de,hl
    ld a,d
    rrca
    rrca
    rrca
    and 7
    ld c,a
    ld b,0
    ld hl,.Lleft_bytes
    add hl,bc
    exx
    ld a,c
    exx
    ld c,a
    ld b,ixh
    ld a,(hl)
    push iy
    pop hl
    call {slice}
    pop hl
    dec ixl
    jmp z,.Lnote
    ld a,h
    add a,8
    ld h,a
    and &38
    jmp nz,.Lrest
    ld de,STRIDE-&4000
    add hl,de
    res 3,h
    ld de,(.Lpitch+1)
    add iy,de
    jmp .Lrest

; Where a tile keeps the left byte of each line.
.Lleft_bytes:
    .byte 0,2*WIDTH-1,4*WIDTH-1,2*WIDTH,8*WIDTH-1,6*WIDTH,4*WIDTH,6*WIDTH-1
.Lorigin:
    .space 2
