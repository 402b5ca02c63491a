; __udiv32: quotient of two unsigned 32-bit values; BC points at the divisor.
; In:       dehl, bc
; Out:      dehl
; Clobbers: a, b, c, ix, iy
; Stack:    10
; Uses:     __udivmod16, __udivmod16_8
;
; Has a way for each length of divisor: a byte, a word and longer. It leaves the remainder in IY
; (high) and BC (low), for __urem32.
; Takes 75 to 711 NOPs, with the ret; 153 bytes.

.section .text.__udiv32
.global __udiv32
.func __udiv32
.scope
    push hl
    ld h,b
    ld l,c
    ld c,(hl)
    inc hl
    ld b,(hl)
    inc hl
    ld a,(hl)
    ld iyl,a
    inc hl
    ld a,(hl)
    ld iyh,a
    or iyl
    ld h,d
    ld l,e
    jr nz,long_divisor
    ld a,h
    or l
    call nz,__udivmod16
    ex (sp),hl                  ; the quotient's high word for the dividend's low
    ld a,d
    or e
    jr nz,carried
    call __udivmod16
    ld b,d
    ld c,e
    pop de
    ret

carried:
    inc b
    djnz word_divisor
    ld d,l
    ld l,h
    ld h,e
    call __udivmod16_8
    ld e,l
    ld h,a
    ld l,d
    call __udivmod16_8
    ld h,e
    ld b,0
    ld c,a
    pop de
    ret

word_divisor:
    ld a,h
    ex de,hl
    ld d,16
1:  sll e                       ; AE: the dividend, then the quotient
    rla
    adc hl,hl
    jr c,overflow
    sbc hl,bc
    jr nc,2f
    add hl,bc
    dec e
2:  dec d
    jr nz,1b
    ld b,h
    ld c,l
    ld h,a
    ld l,e
    pop de
    ret
overflow:
    or a
    sbc hl,bc
    jr 2b

long_divisor:                   ; the quotient fits in a word
    pop ix
    ld de,0
    call sixteen_steps
    ld b,h
    ld c,l
    ld iyh,d
    ld iyl,e
    ld e,ixl
    ld d,ixh
    ex de,hl
    ld de,0
    ret
sixteen_steps:                  ; no register is left to count with
    .rept 4
        call $+3                ; runs what follows twice
    .endr
    add ix,ix
    adc hl,hl
    rl e
    rl d
    sbc hl,bc
    ld a,e
    sbc a,iyl
    ld e,a
    ld a,d
    sbc a,iyh
    jr c,1f
    ld d,a
    inc ixl
    ret
1:  add hl,bc
    ld a,e
    adc a,iyl
    ld e,a
    ret
.endscope
.endfunc
