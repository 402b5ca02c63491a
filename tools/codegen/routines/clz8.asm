; __clz8: the number of leading zeros in a byte; 8 for 0.
; In:       a
; Out:      b
; Clobbers: a
; Stack:    0
;
; Takes 10 to 50 NOPs, with the ret; 8 bytes.

.section .text.__clz8
.global __clz8
.func __clz8
.scope
    ld b,-1
    scf                         ; a ninth bit, which ends the search
1:  inc b
    rla
    jr nc,1b
    ret
.endscope
.endfunc
