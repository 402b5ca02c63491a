; __udivmod16_8: quotient and remainder of an unsigned word by an unsigned byte.
; In:       hl, c
; Out:      hl, a
; Clobbers: b
; Stack:    0
;
; Long division, which takes half the time when the quotient fits in a byte.
; Takes 73 to 165 NOPs, with the ret; 102 bytes.

.section .text.__udivmod16_8
.global __udivmod16_8
.func __udivmod16_8
.scope
    ld a,h
    cp c
    jr nc,high_byte
    ld h,0
low_byte:
    ; Twice the remainder needs 9 bits. Taking C off between the two halves keeps it in 8.
    .rept 8
        ld b,a
        sub c
        sll l
        adc a,b
        jr c,1f
        add a,c
        dec l
    1:
    .endr
    ret
high_byte:
    xor a
    ld b,4
2:
    .rept 2
        sla h
        rla
        cp c
        jr c,1f
        sub c
        inc h
    1:
    .endr
    djnz 2b
    jr low_byte
.endscope
.endfunc
