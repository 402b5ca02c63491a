; __mul16_8: product of a word and an unsigned byte, modulo 65536.
; In:       de, a
; Out:      hl
; Clobbers: a
; Stack:    0
;
; Finds the highest set bit of A at 3 NOPs a bit, then doubles and adds for the bits below it.
; Takes 27 to 72 NOPs, with the ret; 62 bytes.

.section .text.__mul16_8
.global __mul16_8
.func __mul16_8
.scope
    ld h,d
    ld l,e
    add a,a
    jr c,bit6
    add a,a
    jr c,bit5
    add a,a
    jr c,bit4
    add a,a
    jr c,bit3
    add a,a
    jr c,bit2
    add a,a
    jr c,bit1
    add a,a
    jr c,bit0
    ret nz                      ; times 1
    ld h,a
    ld l,a
    ret
bit6:
    add hl,hl
    add a,a
    jr nc,bit5
    add hl,de
bit5:
    add hl,hl
    add a,a
    jr nc,bit4
    add hl,de
bit4:
    add hl,hl
    add a,a
    jr nc,bit3
    add hl,de
bit3:
    add hl,hl
    add a,a
    jr nc,bit2
    add hl,de
bit2:
    add hl,hl
    add a,a
    jr nc,bit1
    add hl,de
bit1:
    add hl,hl
    add a,a
    jr nc,bit0
    add hl,de
bit0:
    add hl,hl
    add a,a
    ret nc
    add hl,de
    ret
.endscope
.endfunc
