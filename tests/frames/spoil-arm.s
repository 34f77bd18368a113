spoil:
    .irp reg, r0,r1,r2,r3,r12; mvn \reg, \reg; .endr
    .irp n, 0,1,2,3,8,9,10,11,12,13,14,15; vmov.i8 q\n, #0x5a; .endr
    bx lr
