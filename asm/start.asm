; _start: take the machine from the firmware, or from a loader, and run main.
; Leaves:     interrupts off in IM 1, both ROMs off, mode 1, the first 64 KB mapped, .bss zero
; Cost:       about 45 NOPs, and 6 for each byte of .bss
    .section .text.start
    .global _start
    .func _start
    di
    im 1
    ld bc,&7F8D
    out (c),c
    ld c,&C0
    out (c),c
    ld sp,__stack_top

    ld bc,__bss_size
    ld a,b
    or c
    jr z,cleared
    ld hl,__bss_start
    ld de,__bss_start+1
    ld (hl),0
    ldir                    ; one byte over, into memory that holds nothing yet
cleared:
    jp {main}
    .endfunc
