; terrain: move a box through a map's cells. src/engine/terrain/plain.rs does the same by pixels.
; In:         IX the Terrain, DE the object, HL its Hull, C dx, B dy,
;             A the job: under 128 to travel, and then the lines within which a floor catches it
; Out:        A the contacts, or 0 or 1; the object's x and y
; Clobbers:   F, BC, DE, HL, IY, AF'
; Interrupts: stay on; modifies itself
;
; Throughout, B is the page of the tiles' surfaces. A cell is its address in HL and its row in IYL,
; and is on the map if that is under IYH. Rows are renumbered to fit a byte.
;
; So that a box can leave a wall that it was put in, a side of it is not stopped by the wall that it is in already.
;banks offscreen no-calls no-stores
    .equ WIDTH,1 << {SHIFT}
    .equ CELLS,0
    .equ COLUMNS,2
    .equ ROWS,4
    .equ PIXELS,6
    .equ TABLE,8
    .equ SLOPES,10
    .equ LIMIT,12
    .equ SOLID,4            ; 1 and 3 are ladders, 2 and 3 one-way floors, and 5 up are slopes

    ld (.Ljob+1),a
    ld (.Ldx),bc
    ld (.Lobject+1),de
    .rept 2,axis
    ld a,(de)
    add a,(hl)
    ld c,a
    inc de
    inc hl
    ld a,(de)
    adc a,(hl)
    ld b,a
    inc hl
    .if axis == 0
    inc de
    ld (.Lleft),bc
    .endif
    .endr
    ld e,(hl)
    inc hl
    ld h,(hl)
    ld a,c
    and 7
    ld l,a
    ld (.Lline),hl
    ld a,e
    ld (.Lspan),a
    ld hl,(.Lleft)
    ld d,0
    add hl,de
    jmp c,.Loutside
    ld a,l
    sub (ix+PIXELS)
    ld a,h
    sbc a,(ix+PIXELS+1)
    jmp nc,.Loutside

.Linside:
    ld a,c
    .rept 3
    sra b
    rra
    .endr
    ld c,a
    ld iyl,a
    ld hl,48
    add hl,bc
    ld a,l
    add a,256-48-96
    sbc a,a
    or h
    ld a,(ix+LIMIT)
    jr z,.Llimit
    ld iyl,96               ; no move reaches 96 rows, so those before can be forgotten
    ld l,(ix+ROWS)
    ld h,(ix+ROWS+1)
    ld de,96
    add hl,de
    xor a
    sbc hl,bc
    jr c,.Llimit
    or h
    ld a,{MOST_ROWS}
    jr nz,.Llimit
    cp l
    jr c,.Llimit
    ld a,l
.Llimit:
    ld iyh,a
    ld l,(ix+CELLS)
    ld h,(ix+CELLS+1)
    ld e,(ix+COLUMNS)
    ld d,(ix+COLUMNS+1)
.Lmultiply:
    srl b
    rr c
    jr nc,.Ldouble
    add hl,de
.Ldouble:
    sla e
    rl d
    ld a,b
    or c
    jr nz,.Lmultiply
    ld (.Lrow+1),hl
    ld b,(ix+TABLE+1)

.Ljob:
    ld a,0
    sub {CLIMB}
    jr c,.Ltravel
    jr z,.Lclimb
    dec a
    jr z,.Lpace
    xor a                   ; is it free to drop a line?
    ld c,a
    call .Lfloor
    sbc a,a
    and 1
    ret

; Puts the box against the side that it has passed. If it is wider than the map, it stays, with A 0.
.Loutside:
    ld l,(ix+PIXELS)
    ld h,(ix+PIXELS+1)
    xor a
    scf
    sbc hl,de
    ret c
    ld de,(.Lleft)
    bit 7,d
    jr z,.Lagainst
    ld h,a
    ld l,a
.Lagainst:
    ld (.Lleft),hl
    call .Lmove_x
    jmp .Linside

.Lpace:
    ld a,(.Ldx)
    call .Lacross
    xor 2
    rra
    ret

.Ltravel:
    ld a,(.Ldx)
    or a
    call nz,.Lacross
    ld (.Lcontact+1),a
    ld a,(.Ldy)
    or a
    jp m,.Lrise
    ld hl,.Ljob+1
    cp (hl)
    jr nc,.Lfall
    ld a,(hl)
.Lfall:
    ld c,1
    call .Lfloor
    ld c,1
    jr nc,.Lland
    dec c
    ld a,(.Ldy)
    jr .Lland
.Lrise:
    neg
    call .Lheadroom
    ld c,0
    jr nc,.Lrisen
    ld c,4
.Lrisen:
    neg
.Lland:
    or a
    call nz,.Lmove_y
.Lcontact:
    ld a,0
    or c
    ret

.Lclimb_up:
    inc (hl)
    call .Lholds
    ret z
    call .Lheadroom
    jr c,.Lholds
    neg
    call .Lstep
.Lclimb:
    ld hl,.Ldy
    ld a,(hl)
    or a
    jr z,.Lholds
    jp m,.Lclimb_up
    dec (hl)
    push iy
    xor a
    ld c,a
    call .Lfloor
    pop iy
    jr nc,.Lholds
    ld a,1
    call .Lstep
    call .Lholds
    jr nz,.Lclimb
    dec a
    call .Lstep
; A and NZ: whether the middle of the box's bottom line is on a ladder.
.Lholds:
    ld a,(.Lspan)
    inc a
    srl a
    ld e,a
    ld d,0
    ld hl,(.Lleft)
    add hl,de
    call .Lcell
    call .Llook
    and &FD
    dec a
    sub 1
    sbc a,a
    and 1
    ret

; Moves A pixels across, one by one, with the leading edge in HL. A is 2 if it was stopped, or else 0.
.Lacross:
    ld hl,(.Lleft)
    ld (.Lstart+1),hl
    or a
    jp m,.Lleftwards
    ex af,af'
    ld a,(.Lspan)
    ld e,a
    ld d,0
    add hl,de
    ld e,&23                ; inc hl
    jr .Lheading
.Lleftwards:
    neg
    ex af,af'
    xor a
    ld de,(WIDTH-1)*256+&2B ; dec hl
.Lheading:
    ld (.Lsettle+1),a
    ld a,e
    ld (.Lpixel),a
    ld a,d
    ld (.Lfirst+1),a
    cpl
    xor l
    and WIDTH-1
    jr z,.Lpixel
    ld a,(.Ljob+1)          ; in a column that it is in already, it can meet only a slope at its feet
    rla
    jr c,.Lnothing
    ld a,(.Lline)
    inc a
    ld (.Llines+1),a
    push hl
    call .Lcell
    call .Llook
    pop hl
    cp SOLID+1
    jr nc,.Lunderfoot
.Lnothing:
    xor a
.Lunderfoot:
    ld (.Lahead+1),a
.Lpixel:
    inc hl
    ld a,l
    and WIDTH-1
.Lfirst:
    cp 0
    jmp z,.Lcolumn
.Lahead:
    ld a,0                  ; the highest hard cell beside the box, in the edge's column
    or a
    jr nz,.Lhard
.Lfree:
    ex af,af'
    dec a
    jmp z,.Lstop
    ex af,af'
    jr .Lpixel

.Lhard:
    ld e,l
    call .Lgap
    ld c,a
.Llines:
    ld a,0                  ; from that cell's top to the feet
    sub c
    jr c,.Lfree
    jr z,.Lfree
    cp {STEP}+1
    jr nc,.Lsteep
    push hl
    push af
    call .Lsettle
    pop af
    call .Lheadroom
    jr c,.Lroofed
    neg
    ld e,a
    ld hl,.Llines+1
    add a,(hl)
    ld (hl),a
    ld a,e
    call .Lstep
    pop hl
    jr .Lfree
.Lroofed:
    pop hl
.Lsteep:                    ; it goes on only if each row that is solid here is solid a pixel behind
    ld a,(.Llines+1)
    ld d,a
.Lsolid_here:
    push hl
    call .Lbehind
    call .Lis_solid
    pop hl
    jr nc,.Lblocked
.Lrow_below:
    ld a,d
    sub 8+1
    jr c,.Lfree
    inc a
    ld d,a
    call .Lis_solid
    jr nc,.Lrow_below
    jr .Lsolid_here
.Lblocked:
    ld a,(.Ljob+1)
    rla
    ld a,2
    ret c                   ; a patrol goes all the way, or stays
    call .Lbehind
    ld a,2
.Lstop:
    ld c,a
    call .Lsettle
.Lstart:
    ld de,0
; Adds HL less DE to the object's x, and gives C in A.
.Lmove_x:
    or a
    sbc hl,de
    ex de,hl
.Lobject:
    ld hl,0
.Ladd:
    ld a,(hl)
    add a,e
    ld (hl),a
    inc hl
    ld a,(hl)
    adc a,d
    ld (hl),a
    ld a,c
    ret

.Lcolumn:
    ld a,l
    sub (ix+PIXELS)
    ld a,h
    sbc a,(ix+PIXELS+1)
    jr nc,.Lblocked
    push hl
    push iy
    call .Lcell
    xor a
    ld (.Lahead+1),a
    ld de,(.Lline)
    jr .Lbeside
.Lhigher:
    add a,8
    ld e,a
    dec iyl
    ld a,l
    sub (ix+COLUMNS)
    ld l,a
    ld a,h
    sbc a,(ix+COLUMNS+1)
    ld h,a
.Lbeside:
    ld a,iyl
    cp iyh
    jr nc,.Lopen
    ld c,(hl)
    ld a,(bc)
    cp SOLID
    jr c,.Lopen
    ld (.Lahead+1),a
    ld a,e
    inc a
    ld (.Llines+1),a
.Lopen:
    ld a,e
    cp d
    jr c,.Lhigher
    pop iy
    pop hl
    ld a,(.Ljob+1)
    rla
    jmp nc,.Lahead
    ld a,(.Lahead+1)        ; a patrol needs an empty column, on a level floor
    or a
    jmp nz,.Lblocked
    push hl
    call .Lcell
    call .Ldown
    call .Llook
    cp SOLID+1
    jr c,.Llevel
    xor a
.Llevel:
    or a
    call nz,.Lis_floor
    pop hl
    jmp z,.Lblocked
    dec iyl
    jmp .Lfree

; Carry if the box has a solid pixel at the x in HL, in the row whose top is D lines above its feet.
.Lis_solid:
    push hl
    push iy
    ld e,l
    ld c,d
    push de
    call .Lcell
    ld e,(ix+COLUMNS)
    ld d,(ix+COLUMNS+1)
    ld a,c
    dec a
    jr .Lwhich_row
.Lrow_above:
    sbc hl,de
    dec iyl
.Lwhich_row:
    sub 8
    jr nc,.Lrow_above
    call .Llook
    pop de
    pop iy
    pop hl
    cp SOLID
    ccf
    ret nc
    call .Lgap
    cp d
    ret

; Takes HL back by a pixel.
.Lbehind:
    ld a,(.Lpixel)
    xor &23 ^ &2B
    ld (.Lback),a
.Lback:
    dec hl
    ret

; Notes the box's left edge, and gives it in HL, from its leading edge there.
.Lsettle:
    ld de,0
    or a
    sbc hl,de
    ld (.Lleft),hl
    ret

; Adds A, which is signed, to the object's y. Keeps C.
.Lmove_y:
    ld e,a
    rla
    sbc a,a
    ld d,a
    ld hl,(.Lobject+1)
    inc hl
    inc hl
    jmp .Ladd

; The same for a line or two, and keeps track of the box's row.
.Lstep:
    call .Lmove_y
    ld a,(.Lline)
    add a,e
    ld e,a
    and 7
    ld (.Lline),a
    cp e
    ret z
    ld hl,(.Lrow+1)
    inc d
    jr z,.Lstep_up
    call .Ldown
    jr .Lstepped
.Lstep_up:
    call .Lup
.Lstepped:
    ld (.Lrow+1),hl
    ret

; Of A lines, gives in A those that the box can rise, with carry if they are fewer.
.Lheadroom:
    ld hl,.Lwanted+1
    ld (hl),a
    ld de,(.Lline)
    ld a,e
    sub d
    and 7
    cp (hl)
    ld a,(hl)
    ret nc
    push iy
    call .Lleft_cell
    ld a,.Lceiling-.Lnext_cell
    ld (.Lnext_cell-1),a
    ld de,(.Lline)
    jr .Lto_top
.Lnot_top:
    call .Lup
    ld a,e
    add a,8
    ld e,a
.Lto_top:
    ld a,e
    sub d
    jr c,.Lnot_top
.Lroof:
    push af
    call .Lup
    call .Lground
    pop de
    cp 8
    ld a,d
    jr c,.Lunder_roof
    add a,8
.Lwanted:
    cp 0
    jr c,.Lroof
    ld a,(.Lwanted+1)
.Lunder_roof:
    ld hl,.Lnext_cell-1
    ld (hl),.Lsomething-.Lnext_cell
    pop iy
    ret

; Gives in A the empty lines under the box, or carry if they are more than A. One-way floors count
; if C is 1. Spoils IYL.
.Lfloor:
    ld (.Lmost+1),a
    ld a,c
    ld (.Lcounts+1),a
    call .Lleft_cell
    ld a,(.Lline)
    xor 7                   ; from the feet to the bottom of the row
    ld d,a
    jr nz,.Lin_row
.Lcounts:
    ld a,0
    ld (.Lone_way+1),a
    call .Ldown
    ld a,d
    add a,8
.Lin_row:
    push af
    call .Lground
    pop de
    cp 8
    jr c,.Lfound
    ld a,(.Lmost+1)
    cp d
    jr nc,.Lcounts
    ret
.Lfound:
    add a,d
    sub 8
    jr nc,.Lbelow
    xor a
.Lbelow:
    ld d,a
.Lmost:
    ld a,0
    cp d
    ld a,d
    ret

; Gives in A the lines from the top of a row to its highest ground across the box, or 8. HL is the
; row's cell at the box's left edge.
.Lground:
    ld a,iyl
    cp iyh
    ld a,8
    ret nc
    push hl
    ld (.Lleast+1),a
    ld a,(.Lleft)
    and WIDTH-1
    ld e,a                  ; E and D are the box's first and last pixels, from the cell's left edge
    ld a,(.Lspan)
    add a,e
.Lacross_row:
    ld d,a
    ld c,(hl)
    ld a,(bc)
    or a
    jr nz,.Lsomething       ; or .Lceiling
.Lnext_cell:
    inc hl
    ld e,0
    ld a,d
    sub WIDTH
    jr nc,.Lacross_row
.Lleast:
    ld a,0
    pop hl
    ret
.Lceiling:
    cp SOLID
    jr c,.Lnext_cell
    push hl
    call .Ldown
    call .Llook
    dec iyl
.Lunless_inside:
    pop hl
    cp SOLID
    jr z,.Lnext_cell
    jr .Ltop
    .if {STEP} == 0         ; with no gravity, it can leave downwards too
.Lsolid:
    push hl
    call .Lup
    ld a,iyl
    cp iyh
    ld a,SOLID
    call c,.Llook
    inc iyl
    jr .Lunless_inside
    .endif
.Lsomething:
    cp SOLID
    .if {STEP} == 0
    jr z,.Lsolid
    .else
    jr z,.Ltop
    .endif
    jr nc,.Lslope
.Lone_way:
    ld c,0
    dec c
    jr nz,.Lnext_cell
    call .Lis_floor
    jr z,.Lnext_cell
.Ltop:
    xor a
    pop hl
    ret
.Lslope:
    ld c,a                  ; it is highest at one end or the other
    call .Llower
    ld e,d
    ld a,d
    cp WIDTH
    jr c,.Llast
    ld e,WIDTH-1
.Llast:
    call .Llower
    jr .Lnext_cell
.Llower:
    ld a,c
    call .Lgap
    ld e,a
    ld a,(.Lleast+1)
    cp e
    ret c
    ld a,e
    ld (.Lleast+1),a
    ret

; Gives in A the empty lines above column E of the hard surface A.
.Lgap:
    sub SOLID+1
    jr nc,.Lsloping
    xor a
    ret
.Lsloping:
    push hl
    ld l,a
    ld h,0
    .rept {SHIFT}
    add hl,hl
    .endr
    ld a,e
    and WIDTH-1
    or l
    add a,(ix+SLOPES)
    ld l,a
    ld a,h
    adc a,(ix+SLOPES+1)
    ld h,a
    ld a,(hl)
    pop hl
    ret

; NZ if the top of a cell, whose surface A is not empty, is a floor. A ladder's is if no ladder is above.
.Lis_floor:
    cp 1
    ret nz
    push hl
    call .Lup
    call .Llook
    inc iyl
    pop hl
    and &FD
    dec a
    ret

; Gives in A a cell's surface.
.Llook:
    ld a,iyl
    cp iyh
    sbc a,a
    ret z
    ld c,(hl)
    ld a,(bc)
    ret

.Lup:
    dec iyl
    ld a,l
    sub (ix+COLUMNS)
    ld l,a
    ld a,h
    sbc a,(ix+COLUMNS+1)
    ld h,a
    ret

.Ldown:
    inc iyl
    ld a,l
    add a,(ix+COLUMNS)
    ld l,a
    ld a,h
    adc a,(ix+COLUMNS+1)
    ld h,a
    ret

; The box, apart from its row. `reach` is its height less one, and `span` its width less one.
.Lleft:
    .dw 0
.Lline:
    .db 0                   ; which of its row's lines its bottom line is
.Lreach:
    .db 0
.Lspan:
    .db 0
.Ldx:
    .db 0
.Ldy:
    .db 0

; The cell at the box's bottom left corner. One-way floors stop counting.
.Lleft_cell:
    xor a
    ld (.Lone_way+1),a
    ld hl,(.Lleft)
; The cell in the box's bottom row that has the x in HL. Spoils DE.
.Lcell:
    ld a,l
    .rept {SHIFT}
    srl h
    rra
    .endr
    ld l,a
.Lrow:
    ld de,0
    add hl,de
    ret
