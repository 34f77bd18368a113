.set READ, 0; .set WRITE, 1; .set EXIT, 60
.macro system number; mov $\number, %eax; syscall; ret; .endm
.macro point address; mov $\address, %r11d; .endm
.macro set_sp address; mov $\address, %esp; fninit; .endm
.macro store_sp address; lea 8(%rsp), %r11; mov %r11, \address; .endm
.macro load_sp address; mov \address, %rsp; sub $8, %rsp; .endm
.macro invoke function; call \function; .endm
.macro invoke_entry; call *entry; .endm
.macro return; ret; .endm
