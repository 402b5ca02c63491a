; What every drawing kernel knows about screen memory. It comes first in each block and emits nothing.
;
; An address is a bank (bits 15-14), a line of the character row (13-11) and an offset (10-0) that
; wraps at 2 KB. Rows are STRIDE bytes apart. No macro here carries an address out of its bank.
;
; A cost in these headers is for W bytes by H lines, with the call and the return, where no row
; crosses a page. It is the mean over the eight start lines, to within 14 NOPs and 2%.
    .equ STRIDE,{STRIDE}
    .equ GRAIN,STRIDE & -STRIDE         ; the low bits of an address that all rows share

; A method's file changes these to tell walk.asm and careful.asm what it needs.
    .set ENTRY,1            ; bytes of data for each screen byte
    .set POPS,0             ; data is popped into BC
    .set PUSHES,0           ; data is pushed from BC, so the walk goes from the bottom up
    .set MOVES_SP,0         ; SP is put to some other use
    .set TABLE,0            ; B is the page of a table
    .set SCREEN_IN_DE,0     ; else it moves to HL
    .set OVERSHOOT,0        ; the screen pointer passes the last column
    .set ZIGZAG,1           ; every other line is stored from right to left
    .set OWN_LINE,0         ; the file defines draw_line, not draw_byte
    .set HOOKS,0            ; the file defines enter and leave
    .set OWN_FALLBACK,0     ; the file defines fall_back

; Jumps to .Lcrosses if one of ROWS rows, ROW_STEP apart from DE, leaves its page within REACH bytes.
    .macro test_rows
    ld a,e
    .rept ROWS,row
    .if row
    add a,ROW_STEP & 255
    .endif
    cp (257-REACH) & 255
    jmp nc,.Lcrosses
    .endr
    .endm

; DE is the address of column E (D = 0) on line A (B = 0) of the screen that starts at (ORIGIN).
; Clobbers A, C and HL.
    .macro find_address
    ld c,a
    and &F8
    ld l,a
    xor c                   ; the line within its row
    ld h,b
    .set factor,STRIDE/8
    .if STRIDE & 4
    srl l
    .set factor,STRIDE/4
    .endif
    .if factor & (factor-1)
    ld c,l
    .endif
    .rept 6,step
    .if factor >> (6-step)
    add hl,hl
    .if (factor >> (5-step)) & 1
    add hl,bc
    .endif
    .endif
    .endr
    add hl,de
    ld de,(ORIGIN)
    add hl,de               ; any carry out of the offset stops in the line bits, which are replaced
    rlca
    rlca
    rlca
    xor h
    and &38
    xor h
    ld d,a
    ld e,l
    .endm
