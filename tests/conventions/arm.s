.set READ, 3; .set WRITE, 4; .set EXIT, 1
.macro system number; push {r7, lr}; mov r7, #\number; svc 0; pop {r7, pc}; .endm
.macro point address; movw r12, :lower16:(\address); movt r12, :upper16:(\address); .endm
.macro set_sp address; point \address; mov sp, r12; .endm
.macro store_sp address; point \address; str sp, [r12]; .endm
.macro load_sp address; point \address; ldr sp, [r12]; .endm
.macro invoke function; bl \function; .endm
.macro invoke_entry; point entry; ldr r12, [r12]; blx r12; .endm
.macro return; bx lr; .endm
