; line: draw pixels of a line that runs downwards, by Bresenham's rule.
; In:         HL a Stroke, DE the first byte on the screen, B the byte of its pen, C the first pixel's mask
; Clobbers:   AF, BC, DE, HL, the shadow registers
; Interrupts: stay on; modifies itself
; Cost:       29.6*W + 15*H + 145 NOPs in mode 0, for W steps across and no more than that, H, down;
;             7.6*W + 34.8*H + 158 NOPs for a steeper line
;
; A Stroke is the error, the minor and major lengths, the steps after the first pixel, and the flags
; "steep" and "leftwards".
    .macro paint
    ld a,(hl)
    xor e
    and c
    xor (hl)
    ld (hl),a
    .endm

; Goes to \straight unless this step is diagonal. The carry must be clear.
    .macro decide straight
    exx
    sbc hl,de
    jr nc,\straight
    add hl,bc
    exx
    .endm

    .macro down
    ld a,h
    add a,8
    ld h,a
    and &38
    call z,.Lnext_row
    .endm

    .macro fetch high, low
    ld \low,(hl)
    inc hl
    ld \high,(hl)
    inc hl
    .endm

    push de
    push bc
    fetch d,e
    push de
    fetch d,e
    fetch b,c
    ex (sp),hl
    exx
    pop hl
    fetch d,e
    push de
    ld a,(hl)
    inc hl
    bit 0,(hl)
    ld hl,.Lright
    ld b,&09                ; rrc c
    jr z,.Lpatch
    ld hl,.Lleft
    ld b,&01                ; rlc c
.Lpatch:
    ld (.Lshallow_across+3),hl
    ld (.Lsteep_across+3),hl
    ld hl,.Lshallow_across+1
    ld (hl),b
    ld hl,.Lsteep_across+1
    ld (hl),b
    pop hl
    pop bc
    ld e,b
    ld b,l                  ; B and then D count the pixels
    inc b
    ld d,h
    inc d
    pop hl
    or a
    jr z,.Lshallow
    jr .Lsteep

.Lright:
    inc l
    ret nz
    ld a,h
    inc a
.Lpage:
    xor h
    and 7                   ; the offset wraps at 2 KB
    xor h
    ld h,a
    ret
.Lleft:
    dec l
    ld a,l
    inc a
    ret nz
    ld a,h
    dec a
    jr .Lpage

.Lnext_row:
    ld a,l
    add a,STRIDE
    ld l,a
    ld a,h
    adc a,&C0
    and &F7                 ; undoes a carry out of the offset
    ld h,a
    ret

.Lonly_down:
    exx
    jr .Lsteep_down
.Lsteep:
    paint
    decide .Lonly_down
.Lsteep_across:
    rrc c
    call c,0
.Lsteep_down:
    down
    djnz .Lsteep
    jr .Lend                ; no screen has 256 lines

.Lshallow:
    paint
    decide .Lonly_across
    down
    exx
.Lonly_across:
    exx
.Lshallow_across:
    rrc c
    call c,0
    djnz .Lshallow
    dec d
    jr nz,.Lshallow
.Lend:
