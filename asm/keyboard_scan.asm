; keyboard_scan: read the ten rows of the keyboard. Follows keyboard_open.asm.
; In:         HL ten bytes to fill; a clear bit is a key that is down
; Needs:      interrupts off
; Clobbers:   A, BC, DE, HL, flags
; Cost:       170 NOPs with the opening, a call and a ret
    ld de,&F6F4
    .rept 10,row
    out (c),c               ; 4
    ld b,e                  ; 1
    ini                     ; 5
    ld b,d                  ; 1
    .if row < 9
    inc c                   ; 1
    .endif
    .endr
    out (c),a
    ld bc,&F782
    out (c),c
