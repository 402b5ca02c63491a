; keyboard_latch: read the first ROWS rows (9 or 10) and record each change. Follows keyboard_open.asm.
; In:         LATCHES: four arrays of ten bytes (levels, released, pressed, polls due), then the
;             polls due for all rows; POLLS: how many a change makes due
; Needs:      interrupts off
; Clobbers:   A, BC, DE, HL, flags
; Cost:       about 220 NOPs with the opening, and 55 for each row that changed
    ld hl,{LATCHES}
    ld d,&F4
lap:
    .rept 2*{ROWS}-15       ; two laps of five rows, or three of three
    out (c),c               ; 4
    ld a,d                  ; 1
    in a,(&FF)              ; 3
    cp (hl)                 ; 2
    call nz,changed         ; 3
    inc hl                  ; 2
    inc c                   ; 1
    .endr
    bit 3,c                 ; set from row 8 on, so only after the last lap
    jr z,lap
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
    ld a,{POLLS}
    ld (hl),a
    ld ({LATCHES}+40),a
    ld d,&F4
    pop bc
    pop hl
    ret
done:
