; save: copy a rectangle of the screen to a buffer, in the order that opaque.asm reads.
; In:         HL the end of the buffer, which has an even length and two spare bytes before it
;             for an interrupt to use, DE the bottom left byte on the screen
; Out:        HL the top left byte
; Clobbers:   AF, BC, DE, HL, IX
; Interrupts: stay on; modifies itself
; Cost:       5*W*H + 7.7*H + 30 NOPs;
;             13*W*H + 29*H + 62 NOPs for a clipped part
    .set PUSHES,1
    .set OWN_FALLBACK,1

    .macro draw_byte
    .if (WIDTH*HEIGHT-1-INDEX) & 1
    ld b,(hl)
    .else
    ld c,(hl)
    push bc
    .endif
    .endm

    .macro careful_byte
    ld a,(de)
    ld (hl),a
    .endm

; careful.asm goes from the top down. The top left byte waits on the stack.
    .macro fall_back
    ld bc,-((WIDTH*HEIGHT+1) & -2)
    add hl,bc
    push hl
    ex de,hl
    .if HEIGHT > 1
    ld e,-8
    ld b,HEIGHT-1
.Lclimb:
    full_step
    jr nz,.Lclimbed
    next_row
.Lclimbed:
    djnz .Lclimb
    .endif
    ex (sp),hl
    pop de
    push de
    ld bc,HEIGHT*256+WIDTH
    xor a
    .endm
