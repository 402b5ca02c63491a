; Written for another assembler, and brought in with its ORG line taken out.
; In: HL the bytes, E how many. Out: A their checksum.

SEED    EQU #5A

        PUBLIC checksum
checksum:
        LD B,E
        LD A,SEED
again:  RLCA
        XOR (HL)
        INC HL
        DJNZ again
        RET
