; address: the address of a byte of the screen that starts at the word at target.
; In:         E column, A line
; Out:        DE address
; Clobbers:   AF, BC, HL
    .equ ORIGIN,{target}
    ld b,0
    ld d,b
    find_address
