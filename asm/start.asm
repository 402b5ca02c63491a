; _start: take the machine from the firmware, or from a loader, and run main.
; Leaves:     interrupts off in IM 1, both ROMs off, mode 1, the first 64 KB mapped, .bss zero,
;             the disc motor off
; Cost:       about 60 NOPs, and 6 for each byte of .bss
    .section .text.start
    .global _start
    .func _start
    di
    im 1
    ld bc,&7F8D
    out (c),c
    ld c,&C0
    out (c),c
    ld bc,&F782             ; PPI port A is an output, except while the keyboard is read
    out (c),c
    ld bc,&FA7E             ; RUN" leaves the disc motor on
    xor a
    out (c),a
    ld sp,__main_stack_top  ; the interrupt's stack lies above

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
