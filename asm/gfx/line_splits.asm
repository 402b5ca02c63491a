; __line_splits: wait for some lines, and change colours between them. It takes the handler's place for
; one interrupt, so no compiled code lies between the request and the colours. Then it calls the handler,
; once more for each interrupt that passed meanwhile.
; In:         what __await_line_splits stored: an Entry of src/gfx/colours/lines.rs, the shades, and a view's writes
;             to the CRTC
; Clobbers:   nothing
; Cost:       to a split's first colour, 148 NOPs from the request or 96 from the split before, and 4 for
;             each step of its wait; 44 + 24 each for pens after the second; 16 for a passed interrupt;
;             88 for four writes to the CRTC, or 100 for a handover; 83 from the last split to the handler
;
; Every instruction up to .Ldone is counted in those figures. It rewrites itself, which is why it lives
; with the data.
    .equ VECTOR,&0039

    .section .data.__line_splits
    .global __await_line_splits

; Has the next interrupt come here. HL is its first Entry, DE the page and offset of the shades, and
; BC the CRTC's registers and values.
    .func __await_line_splits
    ld (.Lfirst+1),hl
    ld (.Lshades+1),de
    ld (.Lwrites+1),bc
    ld hl,(__interrupt_call+1)
    ld de,__line_splits
    ld (__interrupt_call+1),de
    or a
    sbc hl,de
    ret z
    add hl,de
    ld (.Lhandler+1),hl
    ret
    .endfunc

    .func __line_splits
    push af                 ; 21
    push bc
    push de
    push hl
    push ix
    ld ix,0                 ; 4  counts the interrupts that pass
    ld a,&F5                ; 8  after a pause for the disc, the next interrupt is that of VSYNC
    in a,(&FF)
    rra
    jr c,.Ldone
    ld hl,.Lpass            ; 8
    ld (VECTOR),hl
.Lfirst:
    ld hl,0                 ; 3
.Lnext:
    ld a,(hl)               ; 8
    inc hl
    or a
    call nz,.Lcrtc
.Lshades:
    ld de,0                 ; 22  the first two shades, to C and A
    ld c,e
    ld a,(hl)
    inc hl
    add a,c
    ld e,a
    ld a,(hl)
    inc hl
    add a,c
    ld c,a
    ld a,(de)
    ld e,c
    ld c,a
    ld a,(de)
    ld b,(hl)               ; 9
    inc hl
    ld d,(hl)
    inc hl
    ei
.Lwait:
    djnz .Lwait             ; 4 a step and 7; a further round is 128 steps
    ld b,126
    jr $+2
    dec d
    jr nz,.Lwait
    di                      ; 20
    ld b,&7F+1              ; outi counts B down first
    outi                    ; the mode, which starts with the next HSYNC
    inc b
    outi
    ld e,(hl)
    out (c),c
    out (c),e               ; 10  at once, so that a late interrupt has the most slack
    out (c),a
    inc hl
    ld a,(hl)               ; 20
    inc hl
    or a
    call nz,.Lmore_pens
    inc hl
    inc hl
    ld a,(hl)
    inc hl
    rra
    jr c,.Lnext
.Ldone:
    ld hl,__interrupt
    ld (VECTOR),hl
    ld hl,(.Lhandler+1)
    ld (__interrupt_call+1),hl
    ld a,ixl
    pop ix
    pop hl
    pop de
    pop bc
    ld (.Lpassed+1),a
    pop af
    inc sp                  ; the handler has all of the stack that was made for it
    inc sp
.Lhandler:
    call 0
    push af
.Lpassed:
    ld a,0
    sub 1
    jr nc,.Lagain
    pop af
    jp __interrupt_call+3
.Lagain:
    ld (.Lpassed+1),a
    pop af
    jr .Lhandler

.Lpass:
    inc ix                  ; it changes no flag
    nop
    ei
    ret

; A is 1 more than the offset of the first of four writes, or negative for a handover.
.Lcrtc:
    jp m,0
    push hl
.Lwrites:
    ld hl,0
    dec a
    add a,l
    ld l,a
    ld a,4
    ld b,&BC+1
.Lwrite:
    outi
    ld b,&BD+1
    outi
    dec a
    jr nz,.Lwrite
    pop hl
    ret

; A is the last pen, and HL the address of the pointer to the colours.
.Lmore_pens:
    push hl
    ld (.Llast+1),a
    dec hl
    dec hl
    ld c,(hl)
    inc hl
    inc hl
    ld e,(hl)
    inc hl
    ld h,(hl)
    ld l,e
    ld de,(.Lshades+1)
    ld a,e
    ld (.Loffset+1),a
    nop
.Lpen:
    inc c
    out (c),c
    ld a,(hl)
    inc hl
.Loffset:
    add a,0
    ld e,a
    ld a,(de)
    out (c),a
    ld a,c
.Llast:
    cp 0
    jr nz,.Lpen
    pop hl
    ret
    .endfunc

    .section .data.__line_splits_handover
    .global __await_line_splits_handover

; Empties the Handover of src/hw/crtc.rs that HL names, and has the kernel act on it. The playfield's top line
; then goes to DE, and 1 more than that to BC.
    .func __await_line_splits_handover
    ld (hl),0
    ld (.Lhandover+1),hl
    ld (.Ltop+1),de
    ld (.Lextra_lines+1),bc
    ld hl,__line_splits_handover
    ld (.Lcrtc+1),hl
    ret
    .endfunc

; Each way through takes the same time. It leaves the cursor's register chosen, as other writes do.
    .func __line_splits_handover
    push hl
.Lhandover:
    ld hl,0
    ld a,(hl)
    inc hl
    ld b,16
    rra
    jr nc,.Lpad
    ld bc,&BC00+12
    out (c),c
    ld b,&BD+1
    outi
    dec b
    inc c
    out (c),c
    ld b,&BD+1
    outi
    ld b,8
    rra
    jr nc,.Lpad
    ld bc,&BC00+5
    out (c),c
    inc b
    ld a,15
    sub (hl)
    out (c),a
    ld a,(hl)
.Ltop:
    ld (0),a
    inc a
.Lextra_lines:
    ld (0),a
    ld b,1
.Lpad:
    djnz .Lpad
    nop
    nop
    ld bc,&BC00+14
    out (c),c
    pop hl
    ret
    .endfunc
