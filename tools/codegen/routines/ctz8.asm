; __ctz8: the number of trailing zeros in a byte; 8 for 0.
; In:       a
; Out:      b
; Clobbers: a
; Stack:    0
;
; Takes 10 to 50 NOPs, with the ret; 8 bytes.

.section .text.__ctz8
.global __ctz8
.func __ctz8
.scope
    ld b,-1
    scf                         ; a ninth bit, which ends the search
1:  inc b
    rra
    jr nc,1b
    ret
.endscope
.endfunc
