; music: play one frame of a song. tools/assets/src/music/pack describes the format.
; In:         DECODER: a page with nine streams' states, then the fields below
; Needs:      interrupts off; PPI port A an output
; Clobbers:   A, BC, DE, HL, flags
; Cost:       95 NOPs, and for each stream 45 to start a wait, 99 for a new byte or 128 for a new period;
;             25 more for new sources, 51 for a new high byte, 100 to enter a repeat and 30 to leave it
;
; A stream's state: frames to wait, tokens left in this repeat, 3 x the repeats that are open, the
; next token's address, its value, and for each open repeat the tokens left and address outside it.
    .equ STRIDE, 24
    .equ TABLE, {DECODER}+9*STRIDE  ; the address of the song's periods
    .equ BORROWED, TABLE+2          ; mixer bits of the channels that effects have; bit 6 for the noise
    .equ SOURCES, TABLE+3           ; the song's mixer, a set bit for on

    .equ BYTES, &80                 ; in a mask: the stream has bytes, not periods

    .macro stream index, mask, register
    ld l,\index*STRIDE
    .if \index < 6          ; these move in most frames
    ld bc,(\mask)*256+\register
    dec (hl)
    call z,move
    .else
    dec (hl)
    jr nz,$+8
    ld bc,(\mask)*256+\register
    call move
    .endif
    .endm

    ld h,hi({DECODER})
    stream 0, &09, 0
    stream 1, &12, 2
    stream 2, &24, 4
    stream 3, BYTES+&09, 8
    stream 4, BYTES+&12, 9
    stream 5, BYTES+&24, 10
    stream 6, BYTES+&40, 6
    stream 7, 0, 11
    stream 8, BYTES, 13
    jp done

leave_repeat:
    inc l
    ld a,(hl)
    sub 3
    jr c,outermost          ; where the count means nothing
    ld (hl),a
    ld d,h
    ld e,l
    add a,l
    add a,5
    ld l,a
    ld a,(hl)
    dec e
    ld (de),a
    inc l
    ld a,(hl)
    inc l
    ld h,(hl)
    ld l,a
    ex de,hl
    inc l
    inc l
    inc l
    jr token

; Plays a stream's next token. HL is its state, B its mask and C its register. Preserves H.
move:
    inc (hl)
    inc l
    dec (hl)
    jr z,leave_repeat
    inc l
outermost:
    inc l
    ld e,(hl)
    inc l
    ld d,(hl)
token:
    ld a,(de)
    inc de
    or a
    jp m,control
    ld (hl),d
    dec l
    ld (hl),e
    bit 7,b
    jr nz,new_byte
    cp &40
    jr c,listed
    sub &70
    jr nc,long
    add a,24                ; a step of -24 to 23
    inc l
    inc l
    ld e,a
    rla
    sbc a,a
    ld d,a
    ld a,(hl)
    add a,e
    ld e,a
    inc l
    ld a,(hl)
    adc a,d
    ld d,a
set_period:
    ld a,(BORROWED)
    and b
    ld a,(hl)
    ld (hl),d
    dec hl
    ld (hl),e
    ret nz
    cp d
    jr nz,write_both
; Sets register C to E. Preserves DE and HL.
write:
    ld b,&F4
    out (c),c
    ld bc,&F6C0
    out (c),c
    xor a
    out (c),a
    ld b,&F4
    out (c),e
    ld bc,&F680
    out (c),c
    out (c),a
    ret

write_both:
    ld l,c
    call write
    ld c,l
    inc c
    ld e,d
    jr write

long:
    push af
    ld a,(de)
    inc de
    ld (hl),e
    inc l
    ld (hl),d
    ld e,a
    pop af
    ld d,a
    jr two_on
listed:
    add a,a
    ld de,(TABLE)
    add a,e
    ld e,a
    adc a,d
    sub e
    ld d,a
    ex de,hl
    ld a,(hl)
    inc hl
    ld h,(hl)
    ld l,a
    ex de,hl
    inc l
two_on:
    inc l
    inc l
    jr set_period

new_byte:
    inc l
    inc l
    ld e,a
    xor (hl)
    ld (hl),e
    and &60
    jr nz,new_sources
write_byte:
    ld a,e
    and &1F
    ld e,a
    ld a,(BORROWED)
    and b
    jr z,write
    ret
new_sources:
    add a,a
    add a,a                 ; carry: the noise changed; sign: the tone did
    ld d,0
    jr nc,$+4
    ld d,&38
    rla
    sbc a,a
    and &07
    or d
    and b
    ld l,lo(SOURCES)
    xor (hl)
    ld (hl),a
    jr write_byte

control:
    cp &C0
    jr nc,jump
    ld (hl),d
    dec l
    ld (hl),e
    dec l
    dec l
    dec l
    sub &7F
    ld (hl),a
    ret

jump:
    push bc
    ld b,a
    ld a,(de)
    inc de
    ld c,a
    ld a,b
    cp &DF
    jr c,near
    ld a,(de)
    inc de
    jr nz,enter_repeat
    ld b,a                  ; the song's loop
    jr go
near:
    sub &C0-2
    ld b,&FF
enter_repeat:               ; A tokens, from BC bytes on
    push bc
    ld c,a
    dec l
    dec l
    ld b,(hl)
    dec l
    ld a,(hl)
    sub c
    inc b
    dec b
    jr z,nest
    jr c,replace            ; the open repeat ends first, so there is nothing to come back to
    or a
    jr z,replace
nest:
    ld (hl),c
    ld c,a
    inc l
    ld a,b
    add a,3
    ld (hl),a
    ld b,l
    add a,l
    add a,2
    ld l,a
    ld (hl),c
    inc l
    ld (hl),e
    inc l
    ld (hl),d
    ld l,b
    dec l
replace:
    inc l
    inc l
    inc l
    pop bc
go:
    ex de,hl
    add hl,bc
    ex de,hl
    pop bc
    jp token
done:
