; __udivmod_wide: divides the value at HL by that at DE in place; the remainder goes to BC.
; In:       hl, de, bc, a
; Out:
; Clobbers: a, b, c, d, e, h, l, ix, iy
; Stack:    4
; Uses:     __udivmod16_8
;
; All are unsigned and A bytes long, 1 to 32, and none may overlap another. Long division, on only
; as many bytes of the remainder as the divisor has.
; Takes 474 to 7008 NOPs for 8 bytes, with the ret; 148 bytes.

.section .text.__udivmod_wide
.global __udivmod_wide
.func __udivmod_wide
.scope
    ld iyl,a                    ; the dividend's bytes still to do
    push bc
    ld c,a
    ld b,0
    add hl,bc
    push hl
    pop ix
    pop hl
    push hl
    ld b,c
1:  ld (hl),0
    inc hl
    djnz 1b
    ld h,d
    ld l,e
    add hl,bc
    ld b,c
1:  dec hl
    ld a,(hl)
    or a
    jr nz,2f
    djnz 1b
2:  pop hl
    ld iyh,b                    ; the divisor's length without its leading zeros
    ld c,a
    ld a,b
    cp 2
    jr c,byte_divisor

next_byte:
    dec ix
    push hl
    ld c,iyh
    ld b,0
    add hl,bc
    dec hl
    ld a,(hl)
    dec hl
    or (hl)
    pop hl
    jr nz,by_bits
    ; With a whole byte more, the remainder is still shorter than the divisor.
    push hl
    ld b,c
    ld c,(ix+0)
    ld (ix+0),a
1:  ld a,(hl)
    ld (hl),c
    ld c,a
    inc hl
    djnz 1b
    pop hl
    jr byte_done
by_bits:
    ld c,8
next_bit:
    push hl
    push de
    ld b,iyh
    sla (ix+0)
1:  rl (hl)
    inc hl
    inc de
    djnz 1b
    jr c,subtract
    ld b,iyh
1:  dec hl
    dec de
    ld a,(de)
    cp (hl)
    jr c,subtract
    jr nz,bit_done
    djnz 1b
subtract:
    pop hl
    pop de
    push de
    push hl
    ld b,iyh
    or a
1:  ld a,(de)
    sbc a,(hl)
    ld (de),a
    inc hl
    inc de
    djnz 1b
    inc (ix+0)
bit_done:
    pop de
    pop hl
    dec c
    jr nz,next_bit
byte_done:
    dec iyl
    jr nz,next_byte
    ret

byte_divisor:
    ex de,hl
    xor a
1:  dec ix
    ld h,a
    ld l,(ix+0)
    or l
    call nz,__udivmod16_8
    ld (ix+0),l
    dec iyl
    jr nz,1b
    ld (de),a
    ret
.endscope
.endfunc
