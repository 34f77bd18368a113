spoil:
    vsetvli t0, zero, e8, m8, ta, ma
    .irp n, 0,8,16,24; vmv.v.i v\n, 5; .endr
    li t0, -1; vsetvl zero, t0, t0
    .irp reg, t1,t2,t3,t4,t5,t6,a0,a1,a2,a3,a4,a5,a6,a7; not \reg, \reg; .endr
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11; fmv.d.x ft\n, ra; .endr
    .irp n, 0,1,2,3,4,5,6,7; fmv.d.x fa\n, ra; .endr
    ret
