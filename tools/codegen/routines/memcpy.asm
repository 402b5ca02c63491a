; __memcpy: copies BC bytes from HL to DE, upwards.
; In:       de, hl, bc
; Out:
; Clobbers: a, b, c, d, e, h, l
; Stack:    0
;
; BC may be 0. A byte costs 6 NOPs in a short copy, and 5.4 in one of 64 or more.
; Takes 1392 NOPs for 256 bytes, with the ret; 41 bytes.

.section .text.__memcpy
.global __memcpy
.func __memcpy
.scope
    ld a,c
    and &C0
    or b
    jr nz,long
    or c
    ret z
    ldir
    ret
long:
    ld a,c
    and 7
    jr z,eights
1:  ldi
    dec a
    jr nz,1b
eights:
    .rept 8
        ldi
    .endr
    jp pe,eights
    ret
.endscope
.endfunc
