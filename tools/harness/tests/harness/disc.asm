; A small driver for the disc controller.

    .macro motor_on
    ld bc,&FA7E
    ld a,1
    out (c),a
    ld e,4
5:  dec hl
    ld a,h
    or l
    jr nz,5b
    dec e
    jr nz,5b
    .endm

    jp disc_driver_end

send_command:
    ld bc,&FB7E
1:  in a,(c)
    jp p,1b
    inc c
    ld a,(hl)
    inc hl
    out (c),a
    dec e
    jr nz,send_command
    ret

; Takes the data phase's bytes to &8000, and prints the result.
read_data:
    ld hl,&8000
    ld bc,&FB7E
1:  in a,(c)
    jp p,1b
    and &20
    jr z,print_result
    inc c
    in a,(c)
    dec c
    ld (hl),a
    inc hl
    jp 1b

; Gives the data phase the bytes at &8000, and prints the result.
write_data:
    ld hl,&8000
    ld bc,&FB7E
1:  in a,(c)
    jp p,1b
    and &20
    jr z,print_result
    inc c
    ld a,(hl)
    out (c),a
    dec c
    inc hl
    jp 1b

; Prints up to three bytes of the result, and reads the rest.
print_result:
    ld e,3
1:  ld bc,&FB7E
    ld d,10
2:  dec d
    jr nz,2b
2:  in a,(c)
    jp p,2b
    and &40
    ret z
    inc c
    in a,(c)
    dec e
    jp m,1b
    print
    jr 1b

; Waits for the end of a seek, and prints ST0 and the cylinder.
end_seek:
    ld hl,sense_interrupt
    ld e,1
    call send_command
    call result_byte
    bit 5,a
    jr z,end_seek
    print
    call result_byte
    print
    ret
sense_interrupt:
    .byte 8

result_byte:
    ld bc,&FB7E
1:  in a,(c)
    jp p,1b
    inc c
    in a,(c)
    ret

disc_driver_end:
