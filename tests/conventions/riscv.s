.set READ, 63; .set WRITE, 64; .set EXIT, 93
.macro system number; li a7, \number; ecall; ret; .endm
.macro point address; lui t0, %hi(\address); addi t0, t0, %lo(\address); .endm
.macro set_sp address; point \address; mv sp, t0; .endm
.macro store_sp address; point \address; sw sp, (t0); .endm
.macro load_sp address; point \address; lw sp, (t0); .endm
.macro invoke function; call \function; .endm
.macro invoke_entry; point entry; lw t0, (t0); jalr t0; .endm
.macro return; ret; .endm
