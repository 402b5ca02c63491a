; lasting: as entry.asm, for a sprite that must be erased even if its pack has gone by then. It is the whole
; of a function.
; In:         as entry.asm
; Clobbers:   AF, BC, DE, HL, IX, IY
; Cost:       12 NOPs more for a wide sprite, and 35 for a narrow one; about 200 + 5*H more than that to draw
;             and erase one of sparse code
;
; Only sparse code is the routine of its own record. That record gets another on top, with a copy of the shape
; that ends the code: the count of lines, some bits, and how many bytes those take. The bits start with 1 if the
; saved bytes are odd, and the last byte's column as that many 1s and a 0. Then each line from the last up has 1
; if it is put back leftwards, and for each of NARROW columns in that order 1 if it was saved.
    push hl
    pop ix
    ld a,(ix+1)             ; the last column where it fits
    cp {STRIDE}-{NARROW}
    jp c,{enter}
    ld a,(ix+{SHAPE_END})
    or (ix+{SHAPE_END}+1)
    jp z,{enter}
    push hl
    call .Lnewest
    ex (sp),hl
    push hl
    call {enter}
    pop ix
    pop de
    call .Lnewest
    or a
    sbc hl,de
    ret z                   ; it was left out
    add hl,de
    ld a,(hl)               ; the record's routine
    inc l
    ld h,(hl)
    ld l,a
    ld e,(ix+{CODE})
    ld d,(ix+{CODE}+1)
    ld c,(ix+{SHAPE_END})
    ld b,(ix+{SHAPE_END}+1)
    or a                    ; if it was clipped, its code has not run
    .if {BANKS}
    push de
    ld de,__saving_far_erase
    sbc hl,de
    pop de
    ret nz
    .else
    sbc hl,de
    or a
    sbc hl,bc
    ret nc
    .endif
    ld hl,.Lcopy
    jp __saving_enter

.Lnewest:
    ld hl,(__saving_to+2)
    ld a,(hl)
    inc l
    ld h,(hl)
    ld l,a
    ret

.Lcopy:
    ex de,hl
    add hl,bc
    ld c,(hl)
    ld b,c
    srl b
.Lword:
    dec hl
    ld d,(hl)
    dec hl
    ld e,(hl)
    push de
    djnz .Lword
    dec hl
    ld h,(hl)
    ld l,c
    ld de,.Lerase
    jp __saving_done

; The routine of that record. It leaves the work to the code, unless that may have gone.
.Lerase:
    pop bc
    ld hl,0
    ld d,h
    ld e,c
    add hl,sp
    add hl,de
    ld a,({have_code})
    or a
    jr nz,.Lnext_record
    ld ixh,b
    ld iy,0
    add iy,sp
    ld e,2+4*{BANKS}
    add hl,de
    ld e,(hl)
    inc hl
    ld d,(hl)
    inc hl
    ex de,hl                ; HL the screen, and DE the saved bytes
    ld c,128
    call .Lbit
    jr nc,$+3
    inc de
    inc hl
.Lleft:
    dec hl
    call .Lbit
    jr c,.Lleft
.Lline:
    push hl
    call .Lbit
    ld a,&23                ; inc hl
    jr nc,.Lheading
    .rept {NARROW}-1
    inc hl
    .endr
    ld a,&2B                ; dec hl
.Lheading:
    ld (.Lstep),a
    ld b,{NARROW}
.Lcolumn:
    call .Lbit
    jr nc,.Lstep
    ld a,(de)
    inc de
    ld (hl),a
.Lstep:
    inc hl
    djnz .Lcolumn
    pop hl
    ld a,h
    cp ixl
    call c,{row_above}
    sub 8
    ld h,a
    dec ixh
    jr nz,.Lline
    ex de,hl
.Lnext_record:
    ld sp,hl
    ret

; Gives the next bit in the carry. C has the rest of its byte, and then a 1.
.Lbit:
    sla c
    ret nz
    ld c,(iy+0)
    inc iy
    rl c
    ret
