; __memcmp: compares BC bytes at DE with those at HL.
; In:       de, hl, bc
; Out:      hl
; Clobbers: a, b, c, d, e
; Stack:    0
;
; BC may be 0. The result is 0, or the first byte that differs at DE less its fellow at HL. Each
; equal byte costs 13 NOPs.
; Takes 25 to 3340 NOPs for 256 bytes, with the ret; 22 bytes.

.section .text.__memcmp
.global __memcmp
.func __memcmp
.scope
    ld a,b
    or c
    jr z,same
1:  ld a,(de)
    inc de
    cpi
    jr nz,different
    jp pe,1b
same:
    ld h,b
    ld l,c
    ret
different:
    dec hl
    sub (hl)
    ld l,a
    sbc a,a
    ld h,a
    ret
.endscope
.endfunc
