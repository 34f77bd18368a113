.text
.globl _start, report, spoil
_start:
    // Every NaN that arithmetic gives is then the interpreter's.
    mov x0, #1 << 25; msr fpcr, x0
    bl run
    mov x0, #0; mov x8, #93; svc 0
report: mov x2, x1; mov x1, x0; mov x0, #1; mov x8, #64; svc 0; ret
spoil:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18; mvn x\n, x\n; .endr
    .irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        movi v\n\().16b, #0x5a
    .endr
    .irp n, 8,9,10,11,12,13,14,15; mov v\n\().d[1], x0; .endr
    ret

.macro each op, address
    adrp x16, \address; add x16, x16, :lo12:\address
    .irp reg, x19,x20,x21,x22,x23,x24,x25,x26,x27,x28,x29,d8,d9,d10,d11,d12,d13,d14,d15
        \op \reg, [x16], #8
    .endr
.endm
.macro guard function
    each str, kept; str x30, [x16]
    each ldr, before
    bl \function
    each str, after
    each ldr, kept; ldr x30, [x16]
    ret
.endm
