; __mul16: product of two words, modulo 65536.
; In:       de, bc
; Out:      hl
; Clobbers: a, d, e
; Stack:    2
; Uses:     __mul16_8
;
; DE times C, plus E times B in the high byte. The second product is not needed when either word
; is within -256 to 255.
; Takes 33 to 145 NOPs, with the ret; 83 bytes.

.section .text.__mul16
.global __mul16
.func __mul16
.scope
    ld a,b
    or a
    ld a,c
    jp z,__mul16_8
    ld a,d
    inc a
    cp 2
    jr c,small_de
    ld a,c
    call __mul16_8
    ld a,b
    inc a
    jr z,negative
    rlc b                       ; eight turns leave B as it was
    sbc a,a
    and e
    .rept 7
        add a,a
        rlc b
        jr nc,1f
        add a,e
    1:
    .endr
    add a,h
    ld h,a
    ret
small_de:
    dec a                       ; zero if D is 0, and not if it is &FF
    ld a,e
    ld d,b
    ld e,c
    jp z,__mul16_8
    call __mul16_8
negative:                       ; a high byte of &FF is -1
    ld a,h
    sub e
    ld h,a
    ret
.endscope
.endfunc
