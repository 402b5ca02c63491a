; __interrupt: the entry of the 300 Hz interrupt, reached by a jump at &0038.
; Needs:      the handler's address stored at __interrupt_call+1; it preserves every register
; Leaves:     BC in the word below the interrupted SP, and nothing else on that stack changed
; Cost:       47 NOPs with the acceptance, the jump and the call, plus the handler; 23 bytes
;
; A drawing kernel may point SP at a sprite and read it with `pop bc`. The CPU then writes its
; return address over the word just popped, which is still in BC. So this entry moves the address
; into its own last jump, puts BC back, and leaves for a stack of its own. It rewrites itself,
; which is why it lives with the data.
    .section .data.__interrupt
    .global __interrupt
    .global __interrupt_call
    .func __interrupt
    ex (sp),hl              ; 6
    ld (resume+1),hl        ; 5
    pop hl                  ; 3
    ld (restore+1),sp       ; 6
    push bc                 ; 4
    ld sp,__stack_top       ; 3
__interrupt_call:
    call 0                  ; 5
restore:
    ld sp,0                 ; 3
    ei                      ; 1  takes effect after the jump
resume:
    jp 0                    ; 3
    .endfunc
