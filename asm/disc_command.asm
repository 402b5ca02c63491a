; Gives the disc controller one command, moves its sector if it has one, and takes its results.
; In:         HL the command, which up to 7 results overwrite; D its length; IX a 512-byte buffer
; Needs:      an idle controller; of the commands with data, only read (&46) and write (&45)
; Clobbers:   A, BC, DE, HL, flags
; Interrupts: must be off, as a byte is lost if it waits 27 NOPs
; Cost:       24 NOPs a byte at most, and a wait of up to 0.7 s, which then reads as "not ready"
    ld bc,&FB7E             ; the status port; the data port follows it
    push hl
    ld e,(hl)
send:
    in a,(c)
    jp p,send
    inc c
    ld a,(hl)
    out (c),a
    dec c
    inc hl
    call settle
    dec d
    jr nz,send

    push ix
    pop hl
    rr e                    ; carry is set for a write
    ld e,d                  ; DE = 0: patience for 65,536 looks
    jr c,write

read:
    in a,(c)
    jp m,read_byte
    dec e
    jr nz,read
    dec d
    jr nz,read
    jr give_up
read_byte:
    and &20                 ; still in the data phase?
    jr z,results
    inc c
    in a,(c)
    ld (hl),a
    dec c
    inc hl
    jr read

write:
    in a,(c)
    jp m,write_byte
    dec e
    jr nz,write
    dec d
    jr nz,write
give_up:
    pop hl                  ; a drive that claims to be ready, with no disc turning in it
    ld (hl),&48
    jr done
write_byte:
    and &20
    jr z,results
    inc c
    inc b                   ; outi counts B down first
    outi
    dec c
    jr write

; The status takes up to 24 NOPs to follow a command or result byte.
settle:
    ld a,4
pause:
    dec a
    jr nz,pause
    ret

results:
    pop hl
    ld d,7
result:
    in a,(c)
    jp p,result
    and &40                 ; has it more to say?
    jr z,done
    inc c
    in a,(c)
    dec c
    ld (hl),a
    inc hl
    call settle
    dec d
    jr nz,result
done:
