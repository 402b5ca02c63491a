; unzx0: unpack a ZX0 stream of version 2, from low addresses to high.
; In:         HL stream, DE destination
; Clobbers:   AF, BC, DE, HL, IX; 6 bytes of stack
; Interrupts: may stay on, the firmware's too

unzx0:  ld a,&80                    ; A holds the unread bits, then a 1 that marks their end
        ld ix,-1                    ; IX is minus the last offset
literals:
        call number
        ldir
        add a,a
        call z,refill
        jr c,new_offset
        call number
match:  push hl
        push ix
        pop hl
        add hl,de
        ldir
        pop hl
        add a,a
        call z,refill
        jr nc,literals
new_offset:
        ld c,&FE                    ; the digits are stored inverted, so this gives minus the number, less 1
        call more
        inc c
        ret z                       ; 256 ends the stream
        ld b,c                      ; the number counted 128s; carry is set, and becomes the sign
        ld c,(hl)
        inc hl
        rr b
        rr c                        ; the bit that falls out is the first of the length
        push bc
        pop ix
        ld bc,1
        call nc,digit
        inc bc
        jr match

; BC = a 1, followed by one digit for each 0 before the closing 1.
number: ld bc,1
more:   add a,a
        call z,refill
        ret c
digit:  add a,a
        call z,refill
        rl c
        rl b
        jr more

refill: ld a,(hl)
        inc hl
        rla                         ; the old marker, in carry, becomes the new one
        ret
