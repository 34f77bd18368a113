@ For A32 and Thumb. `r12` points, and a case may clobber it. It is not compared.
.syntax unified

.macro point address
    movw r12, :lower16:\address
    movt r12, :upper16:\address
.endm
.macro finish
    b done
.endm

.balign 4
.type _start, %function
_start:
    mov r7, 3 @ read
    mov r0, 0
    ldr r1, =input
    ldr r2, =input_bytes
    svc 0
    cmp r0, r2
    beq trial
    mov r7, 1 @ exit
    svc 0
    .ltorg
trial:
    load_state
    point input
    ldr r12, [r12]
    mov pc, r12 @ which stays in Thumb, though the address is even
done:
    store_state
    mov r7, 4 @ write
    mov r0, 1
    ldr r1, =output
    ldr r2, =output_bytes
    svc 0
    b _start
