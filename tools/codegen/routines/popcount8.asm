; __popcount8: the number of set bits in a byte.
; In:       a
; Out:      a
; Clobbers: b
; Stack:    0
;
; x - x/2 - x/4 - ... - x/128 leaves 1 of each bit's worth.
; Takes 25 NOPs, with the ret; 23 bytes.

.section .text.__popcount8
.global __popcount8
.func __popcount8
    ld b,a
    .rept 7
        srl b
        sub b
    .endr
    ret
.endfunc
