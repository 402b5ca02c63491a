; __memset: sets BC bytes at HL to E.
; In:       hl, e, bc
; Out:
; Clobbers: a, b, c, h, l
; Stack:    0
;
; BC may be 0. A byte costs 4 NOPs, and each of the last few 8.
; Takes 1063 to 1092 NOPs for 256 bytes, with the ret; 58 bytes.

.section .text.__memset
.global __memset
.func __memset
.scope
    ld a,c
    and &F8
    or b
    jr z,last_few
    bit 0,l
    jr z,1f
    ld (hl),e
    inc hl
    dec bc
1:  ld a,c
    .rept 3
        srl b
        rra
    .endr
    inc a
    inc b
    jr count
eight:
    .rept 4
        ld (hl),e
        inc l                   ; L is even, so there is no carry
        ld (hl),e
        inc hl
    .endr
count:
    dec a
    jr nz,eight
    djnz eight
last_few:
    ld a,c
    and 7
    ret z
1:  ld (hl),e
    inc hl
    dec a
    jr nz,1b
    ret
.endscope
.endfunc
