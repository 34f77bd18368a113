# Instructions name `at` as an absolute address, so no register is needed to point.
.intel_syntax noprefix

.macro point address
    .set at, \address
.endm
.macro finish
    jmp done
.endm

# Runs `code` with the stack at `top`, and restores `rsp`.
.macro on_stack top, code
    mov [spare], rsp
    lea rsp, [\top]
    \code
    mov rsp, [spare]
.endm

# Only a whole environment can load the x87's status word.
.macro load_fpsw
    fnstenv [spare]
    xchg ax, [at]
    mov [spare + 4], ax
    xchg ax, [at]
    fldenv [spare]
.endm

# Clears the status word but for the top of the stack, and sets the tags: by default, all empty.
.macro set_top top, tags=0xffff
    fnstenv [spare]
    mov word ptr [spare + 4], \top << 11
    mov word ptr [spare + 8], \tags
    fldenv [spare]
.endm

.lcomm spare, 32

_start:
    mov eax, 0 # read
    mov edi, 0
    lea rsi, [input]
    mov edx, offset input_bytes
    syscall
    cmp eax, edx
    jne exit
    load_state
    jmp qword ptr [input]
done:
    store_state
    mov eax, 1 # write
    mov edi, 1
    lea rsi, [output]
    mov edx, offset output_bytes
    syscall
    jmp _start
exit:
    mov edi, eax
    mov eax, 60
    syscall
