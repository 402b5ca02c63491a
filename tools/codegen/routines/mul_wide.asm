; __mul_wide: stores at HL the product of the values at DE and BC, all A bytes long.
; In:       hl, de, bc, a
; Out:
; Clobbers: a, b, c, h, l, ix, iy
; Stack:    10
; Uses:     __umul8_16
;
; A is 1 to 32, and the result may not overlap an operand. Long multiplication by bytes, which
; passes over those that are 0.
; Takes 210 to 3938 NOPs for 8 bytes, with the ret; 70 bytes.

.section .text.__mul_wide
.global __mul_wide
.func __mul_wide
.scope
    push hl
    pop ix
    push bc
    ld b,a
1:  ld (hl),0
    inc hl
    djnz 1b
    pop hl
    ld b,a
row:                            ; adds the left value times the byte at HL to the B bytes at IX
    ld a,(hl)
    inc hl
    or a
    jr z,next_row
    push hl
    push de
    push bc
    push ix
    ld c,a
    ld iyl,b
    ld iyh,0                    ; the carry
column:
    ld a,(de)
    inc de
    ld b,a
    ld h,a
    ld l,a
    or a
    call nz,__umul8_16
    ld a,(ix+0)
    add a,iyh
    jr nc,1f
    inc h
1:  add a,l
    ld (ix+0),a
    ld a,h
    adc a,0
    ld iyh,a
    inc ix
    dec iyl
    jr nz,column
    pop ix
    pop bc
    pop de
    pop hl
next_row:
    inc ix
    djnz row
    ret
.endscope
.endfunc
