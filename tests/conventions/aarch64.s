.set READ, 63; .set WRITE, 64; .set EXIT, 93
.macro system number; mov x8, #\number; svc 0; ret; .endm
.macro point address; ldr x16, =\address; .endm
.macro set_sp address; point \address; mov sp, x16; .endm
.macro store_sp address; point \address; mov x0, sp; str x0, [x16]; .endm
.macro load_sp address; point \address; ldr x0, [x16]; mov sp, x0; .endm
.macro invoke function; bl \function; .endm
.macro invoke_entry; point entry; ldr x16, [x16]; blr x16; .endm
.macro return; ret; .endm
