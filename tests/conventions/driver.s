// Calls each trial's function, and is the probe that a compiled caller calls. A machine's own file
// has the macros. Only they change the register that `point` sets, so it is not observed.

.section .memory, "aw"
.skip END

.bss
.balign 16
.skip 4096
own_stack:

.text
.globl _start, probe, read, write, leave
_start:
    set_sp own_stack
    invoke before
    set_sp BASE+SP
    point BASE+REGS_IN
    load_regs
    invoke_entry
    point BASE+REGS_OUT
    store_regs
    set_sp own_stack
    invoke after
    invoke _start

probe:
    point BASE+REGS_SEEN
    store_regs
    store_sp BASE+PROBE_SP
    set_sp own_stack
    invoke answer
    load_sp BASE+PROBE_SP
    point BASE+REGS_REPLY
    load_regs
    return

read: system READ
write: system WRITE
leave: system EXIT
