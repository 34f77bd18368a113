.text
.globl _start, report, spoil
_start:
    call run
    li a0, 0; li a7, 93; ecall
report: mv a2, a1; mv a1, a0; li a0, 1; li a7, 64; ecall; ret
spoil:
    .irp reg, t0,t1,t2,t3,t4,t5,t6,a0,a1,a2,a3,a4,a5,a6,a7; not \reg, \reg; .endr
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11; fmv.d.x ft\n, ra; .endr
    .irp n, 0,1,2,3,4,5,6,7; fmv.d.x fa\n, ra; .endr
    ret

.macro each op, address
    lla t0, \address
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11
        \op s\n, 16 * \n(t0); f\op fs\n, 16 * \n + 8(t0)
    .endr
.endm
.macro guard function
    each sd, kept; sd ra, 192(t0)
    each ld, before
    call \function
    each sd, after
    each ld, kept; ld ra, 192(t0)
    ret
.endm
