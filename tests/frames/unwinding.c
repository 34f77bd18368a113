/* The test puts `columns`, `chains` and `has_records` before this. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#define COUNT(array) (sizeof array / sizeof *array)

extern char code_start[], code_end[];
void __register_frame(void *);

static unsigned scale, chain;

/* Overwrites a frame's slots, and so any save that is among them. */
void fill(char *slots, size_t bytes, size_t align, size_t scalable_bytes) {
    if ((uintptr_t)slots % align) printf("misaligned\n");
    memset(slots, 0x5a, bytes + scalable_bytes * scale);
}

static int is_generated(uintptr_t address) {
    return address >= (uintptr_t)code_start && address < (uintptr_t)code_end;
}

static unsigned long long value_of(struct _Unwind_Context *context, int column) {
#ifdef __arm__
    /* ARM's unwinder restores the float registers in the processor itself. */
    unsigned long long saved[8];
    __asm__ volatile("vstmia %0, {d8-d15}" ::"r"(saved) : "memory");
    if (column >= 256) return saved[column - 264];
#endif
    return _Unwind_GetGR(context, column);
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *has_begun) {
    uintptr_t address = _Unwind_GetIP(context);
    if (!is_generated(address)) {
        if (!*(int *)has_begun) return _URC_NO_REASON;
        printf("unwound to C\n");
        return _URC_END_OF_STACK;
    }
    *(int *)has_begun = 1;
    printf("unwound %lx", (unsigned long)address);
    for (unsigned at = 0; at < COUNT(columns); at++) printf(" %llx", value_of(context, columns[at]));
    printf("\n");
    return _URC_NO_REASON;
}

void look_back(void) {
    int has_begun = 0;
    _Unwind_Backtrace(visit, &has_begun);
    for (uintptr_t *pointer = __builtin_frame_address(0); has_records[chain];) {
#ifdef __riscv
        pointer -= 2;
#endif
        uintptr_t address = pointer[1];
#ifdef __thumb__
        address -= 1;
#endif
        if (!is_generated(address)) break;
        printf("walked %lx\n", (unsigned long)address);
        pointer = (uintptr_t *)pointer[0];
    }
}

int main(int count, char **arguments) {
    scale = atoi(arguments[count - 1]);
#ifndef __arm__
    static uintptr_t eh_frame[1 << 16];
    if (!fread(eh_frame, 1, sizeof eh_frame, fopen("eh_frame", "rb"))) return 1;
    __register_frame(eh_frame);
#endif
    for (chain = 0; chain < COUNT(chains); chain++) chains[chain]();
}
