; __memmove: copies BC bytes from HL to DE, which may overlap.
; In:       de, hl, bc
; Out:
; Clobbers: a, b, c, d, e, h, l
; Stack:    0
; Uses:     __memcpy
;
; BC may be 0. A copy to a higher address runs downwards, at 6 NOPs a byte.
; Takes 1399 to 1561 NOPs for 256 bytes, with the ret; 19 bytes.

.section .text.__memmove
.global __memmove
.func __memmove
    ld a,l
    sub e
    ld a,h
    sbc a,d
    jp nc,__memcpy
    ld a,b
    or c
    ret z
    add hl,bc
    dec hl
    ex de,hl
    add hl,bc
    dec hl
    ex de,hl
    lddr
    ret
.endfunc
