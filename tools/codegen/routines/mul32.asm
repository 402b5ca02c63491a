; __mul32: product of two 32-bit values, modulo 2^32; BC points at the second.
; In:       dehl, bc
; Out:      dehl
; Clobbers: a, b, c
; Stack:    10
; Uses:     __mul16, __umul16_32
;
; Three products of words, less those whose high word is 0.
; Takes 158 to 578 NOPs, with the ret; 43 bytes.

.section .text.__mul32
.global __mul32
.func __mul32
    push hl
    ld h,b
    ld l,c
    ld c,(hl)
    inc hl
    ld b,(hl)
    inc hl
    ld a,(hl)
    inc hl
    ld h,(hl)
    ld l,a
    push hl
    ld a,d
    or e
    ld h,a
    ld l,a
    call nz,__mul16             ; left high times right low
    pop de
    ex (sp),hl
    push bc
    ld b,h
    ld c,l
    ld a,d
    or e
    ld h,a
    ld l,a
    call nz,__mul16             ; right high times left low
    pop de
    push hl
    call __umul16_32            ; low times low
    ex de,hl
    pop bc
    add hl,bc
    pop bc
    add hl,bc
    ex de,hl
    ret
.endfunc
