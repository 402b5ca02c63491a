; keyboard_latch: read the ten rows and record each change. Follows keyboard_open.asm.
; In:         the constant LATCHES: four arrays of ten bytes (levels, released, pressed, polls due),
;             then the polls due for all rows
; Needs:      interrupts off
; Clobbers:   A, BC, DE, HL, flags
; Cost:       218 NOPs with the opening, and 62 for each row that changed
    ld hl,LATCHES
    ld d,&F4
half:
    .rept 5
    out (c),c               ; 4
    ld a,d                  ; 1
    in a,(&FF)              ; 3
    cp (hl)                 ; 2
    call nz,changed         ; 3
    inc hl                  ; 2
    inc c                   ; 1
    .endr
    bit 3,c                 ; clear at row 5, set at row 10
    jr z,half
    xor a
    out (c),a
    ld bc,&F782
    out (c),c
    jr done

changed:
    push hl
    push bc
    ld e,a
    xor (hl)
    ld (hl),e
    ld d,a                  ; the keys that moved
    and e
    ld e,a                  ; those that came up
    ld bc,10
    add hl,bc
    or (hl)
    ld (hl),a
    ld a,e
    xor d                   ; those that went down
    add hl,bc
    or (hl)
    ld (hl),a
    add hl,bc
    ld a,2                  ; one poll to show the edges, and one to clear them
    ld (hl),a
    ld (LATCHES+40),a
    ld d,&F4
    pop bc
    pop hl
    ret
done:
