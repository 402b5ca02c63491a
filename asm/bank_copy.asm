; __bank_copy: copy bytes while a bank of the 6128 covers &4000 to &7FFF.
; In:         HL source, DE destination, C count (1..=64), A the bank's byte for the Gate Array
; Clobbers:   BC, DE, HL, flags
; Interrupts: must be off. The stack may lie under the bank, so it is not used meanwhile
; Cost:       6 NOPs a byte, and 29 with the call
    .section .text.below_banks
    .global __bank_copy
    .func __bank_copy
    ld b,&7F
    out (c),a
    ld b,0
    ldir
    ld bc,&7FC0
    out (c),c
    ret
    .endfunc

; Bytes on their way to or from main memory that the bank covers.
    .global __bank_buffer
    .global __smc_begin_bank_buffer
    .global __smc_end_bank_buffer
__smc_begin_bank_buffer:
__bank_buffer:
    .space 64
__smc_end_bank_buffer:

; __bank_copy_singly: the same, with the bank in view for one byte at a time.
; In:         HL the bytes in the bank, IX those in main memory, D count (1..), E the bank's byte for the
;             Gate Array, A 0 to read the bank
; Clobbers:   AF, BC, D, HL, IX
; Interrupts: must be on, and are held off for 12 NOPs at a time
; Cost:       26 NOPs a byte
    .section .text.below_banks.singly
    .global __bank_copy_singly
    .func __bank_copy_singly
    ld bc,&7FC0
    or a
    jr nz,.Lwrite
.Lread:
    di
    out (c),e
    ld a,(hl)
    ei                      ; takes effect after the bank has gone
    out (c),c
    ld (ix+0),a
    inc hl
    inc ix
    dec d
    jr nz,.Lread
    ret
.Lwrite:
    ld a,(ix+0)
    di
    out (c),e
    ld (hl),a
    ei
    out (c),c
    inc hl
    inc ix
    dec d
    jr nz,.Lwrite
    ret
    .endfunc
