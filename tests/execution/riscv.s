# For RV32 and RV64. `x28` points, and a case may clobber it. It is not compared.
.option norelax

.macro point address
    lla x28, \address
.endm
.macro finish
    jump done, x28
.endm

.balign 4
_start:
    li a7, 63 # read
    li a0, 0
    lla a1, input
    li a2, input_bytes
    ecall
    beq a0, a2, trial
    li a7, 93 # exit
    ecall
trial:
    load_state
    lw x28, input
    jr x28
done:
    store_state
    li a7, 64 # write
    li a0, 1
    lla a1, output
    li a2, output_bytes
    ecall
    j _start
