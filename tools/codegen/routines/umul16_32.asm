; __umul16_32: full product of two unsigned words.
; In:       de, bc
; Out:      dehl
; Clobbers: a, b, c
; Stack:    4
;
; Two products of a word and a byte, or one when B is 0.
; Takes 75 to 202 NOPs, with the ret; 80 bytes.

.section .text.__umul16_32
.global __umul16_32
.func __umul16_32
.scope
    ld a,c
    ld c,0
    call times_byte
    inc b
    djnz high_byte
    ld d,b
    ld e,a
    ret
high_byte:
    push hl
    ld l,a
    ld a,b
    ld b,l
    call times_byte
    pop de
    ld c,d                      ; BC: the first product without its low byte
    add hl,bc
    adc a,0
    ld d,a
    ld a,e
    ld e,h
    ld h,l
    ld l,a
    ret

times_byte:                     ; AHL = A times DE, given 0 in C
    ld h,d
    ld l,e
    add a,a
    jr c,1f
    ld h,c
    ld l,c
1:
    .rept 7
        add hl,hl
        rla
        jr nc,1f
        add hl,de
        adc a,c
    1:
    .endr
    ret
.endscope
.endfunc
