// `x28` points, and a case may clobber it. It is the one register that is not compared.

.macro point address
    adrp x28, \address
    add x28, x28, :lo12:\address
.endm
.macro finish
    b done
.endm

.balign 4
_start:
    mov x8, 63 // read
    mov x0, 0
    adr x1, input
    ldr x2, =input_bytes
    svc 0
    cmp x0, x2
    b.ne exit
    load_state
    point input
    ldr x28, [x28]
    br x28
done:
    store_state
    mov x8, 64 // write
    mov x0, 1
    adr x1, output
    ldr x2, =output_bytes
    svc 0
    b _start
exit:
    mov x8, 93
    svc 0
