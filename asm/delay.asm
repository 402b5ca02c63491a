; delay: wait for a number of microseconds.
; In:         DEHL the time
; Clobbers:   A, B, DE, H, flags
; Interrupts: may stay on, and add their own time
; Cost:       DEHL rounded down to a multiple of 4, and 24 NOPs more; 32 bytes
    ld b,l                  ; 1
    srl b                   ; 2
    srl b                   ; 2
    inc b                   ; 1
short:
    djnz short              ; 4, 3 the last time

round:                      ; 256 for each of DEH
    ld a,h                  ; 1
    sub 1                   ; 2
    ld h,a                  ; 1
    ld a,e                  ; 1
    sbc a,0                 ; 2
    ld e,a                  ; 1
    ld a,d                  ; 1
    sbc a,0                 ; 2
    ld d,a                  ; 1
    jr c,done               ; 2, 3 the last time
    ld b,59                 ; 2
rest:
    djnz rest               ; 235
    nop                     ; 1
    nop                     ; 1
    jr round                ; 3
done:
