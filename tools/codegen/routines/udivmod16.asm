; __udivmod16: quotient and remainder of two unsigned words.
; In:       hl, bc
; Out:      hl, de
; Clobbers: a
; Stack:    2
; Uses:     __udivmod16_8
;
; With a divisor of 256 or more the quotient fits in a byte, so eight steps are enough.
; Takes 17 to 181 NOPs, with the ret; 63 bytes.

.section .text.__udivmod16
.global __udivmod16
.func __udivmod16
.scope
    inc b
    djnz word_divisor
    call __udivmod16_8
    ld b,0
    ld d,b
    ld e,a
    ret
word_divisor:
    ld de,0
    ld a,h
    cp b
    jr c,done
    ld a,l
    ld l,h
    ld h,d
    ld d,2
2:
    .rept 4
        rla                     ; the quotient's bits enter inverted
        adc hl,hl
        sbc hl,bc
        jr nc,1f
        add hl,bc
    1:
    .endr
    dec d
    jr nz,2b
    rla
    cpl
    ld e,a
done:
    ex de,hl
    ret
.endscope
.endfunc
