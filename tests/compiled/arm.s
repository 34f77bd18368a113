.text
.globl _start, report, spoil
_start:
    // Every NaN that arithmetic gives is then the interpreter's.
    mov r0, #1 << 25; vmsr fpscr, r0
    bl run
    mov r0, #0; mov r7, #1; svc 0
report: push {r7, lr}; mov r2, r1; mov r1, r0; mov r0, #1; mov r7, #4; svc 0; pop {r7, pc}
spoil:
    .irp n, 0,1,2,3,12; mvn r\n, r\n; .endr
    .irp n, 0,1,2,3,8,9,10,11,12,13,14,15; vmov.i8 q\n, #0x5a; .endr
    bx lr

.macro point address; movw r12, :lower16:\address; movt r12, :upper16:\address; .endm
.macro guard function
    point kept; stm r12!, {r4-r11}; vstm r12!, {d8-d15}; str lr, [r12]
    point before; ldm r12!, {r4-r11}; vldm r12, {d8-d15}
    bl \function
    point after; stm r12!, {r4-r11}; vstm r12, {d8-d15}
    point kept; ldm r12!, {r4-r11}; vldm r12!, {d8-d15}; ldr pc, [r12]
.endm
