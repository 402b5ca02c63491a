; psg_write: set one register of the sound chip.
; In:         A register (0..=13), E value
; Needs:      the handler held; PPI port A an output
; Clobbers:   A, BC, flags
; Cost:       35 NOPs; 23 bytes
    ld b,&F4
    out (c),a
    ld bc,&F6C0
    out (c),c               ; select
    xor a
    out (c),a               ; a Plus needs this idle step
    ld b,&F4
    out (c),e
    ld bc,&F680
    out (c),c               ; write
    out (c),a
