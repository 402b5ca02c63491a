; The mix of work in a game, with no idle time.
    di
    ld a,&C3
    ld (&38),a
    ld hl,interrupt
    ld (&39),hl
    ld bc,&7F8C
    out (c),c
    ei
frame:
    ld ix,objects
    ld b,14
object:
    push bc
    call move
    call draw
    ld de,4
    add ix,de
    pop bc
    djnz object
    ld hl,&C000
    ld de,&E800
    ld bc,200
    ldir
    jr frame

move:
    ld a,(ix+0)
    add a,(ix+2)
    inc a
    ld (ix+0),a
    ld e,a
    and 3
    or &C0
    ld d,a
    inc (ix+2)
    ret

draw:
    ld hl,sprite
    ld b,8
line:
    ld c,e
    .rept 4
    ld a,(de)
    and (hl)
    inc hl
    or (hl)
    inc hl
    ld (de),a
    inc e
    .endr
    ld e,c
    ld a,d
    add a,8
    or &C0
    ld d,a
    djnz line
    ret

    .macro send port, value
    ld bc,\port * 256 + \value
    out (c),c
    .endm

interrupt:
    push af
    push bc
    .rept 3, n
    send &F4, (n * 7)
    send &F6, &C0
    send &F6, 0
    .if n < 2
    send &F4, &36
    send &F6, &80
    send &F6, 0
    .endif
    .endr
    send &F7, &92
    send &F6, &49
    ld b,&F4
    in a,(c)
    send &F7, &82
    send &F6, 0
    pop bc
    pop af
    ei
    ret

objects:
    .rept 56, n
    .byte n
    .endr
sprite:
    .rept 64, n
    .byte (n * 37) & 255
    .endr
