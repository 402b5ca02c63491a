; __saving_far: with banks, compiled code that restores too calls this in place of __saving_to. It adds
; a record that will bring that code into view.
; Cost:       13 NOPs more to draw, and 16 to erase
    .section .text.__saving_far
    .global __saving_far
    .global __saving_far_erase
    .func __saving_far
    ld a,(__rustrad_map)
    push af
    call __saving_to
__saving_far_erase:
    pop af
    ld (__rustrad_map),a
    ld b,&7F
    out (c),a
    ret
    .endfunc
