.intel_syntax noprefix
.text
.globl _start, report, spoil
_start:
    call run
    mov edi, 0; mov eax, 60; syscall
report: mov rdx, rsi; mov rsi, rdi; mov edi, 1; mov eax, 1; syscall; ret
spoil:
    .irp reg, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11; not \reg; .endr
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movq xmm\n, rsp; .endr
    ret

.macro store address
    lea r11, [rip + \address]
    .irp reg, rbx,rbp,r12,r13,r14,r15; mov [r11], \reg; add r11, 8; .endr
.endm
.macro load address
    lea r11, [rip + \address]
    .irp reg, rbx,rbp,r12,r13,r14,r15; mov \reg, [r11]; add r11, 8; .endr
.endm
.macro guard function
    store kept; pop qword ptr [r11]
    load before
    call \function
    store after
    load kept; jmp qword ptr [r11]
.endm
