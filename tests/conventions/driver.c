// Reads the memory of one trial after another, and writes each back once the assembly has run it.

typedef unsigned char byte;
typedef __SIZE_TYPE__ size;

#define MEMORY ((byte *)BASE)
#define WORD(offset) AT(unsigned, offset)

long read(long file, byte *to, size count);
long write(long file, const byte *from, size count);
void leave(long status);
void probe(void);
extern void *const cases[];

void *entry;
void *probe_address;

void *memcpy(void *to, const void *from, size count) {
    for (size at = 0; at < count; at++) ((volatile byte *)to)[at] = ((const byte *)from)[at];
    return to;
}

void *memset(void *to, int value, size count) {
    for (size at = 0; at < count; at++) ((volatile byte *)to)[at] = value;
    return to;
}

#define COPIER(name) void name(void *to, const void *from, size count) { memcpy(to, from, count); }
// No two copies overlap.
COPIER(memmove) COPIER(__aeabi_memmove) COPIER(__aeabi_memmove4) COPIER(__aeabi_memmove8)
COPIER(__aeabi_memcpy) COPIER(__aeabi_memcpy4) COPIER(__aeabi_memcpy8)

void before(void) {
    for (long done = 0, count; done < END; done += count) {
        if ((count = read(0, MEMORY + done, END - done)) <= 0) leave(done);
    }
    entry = cases[WORD(CASE)];
    probe_address = WORD(PARTNER) ? cases[WORD(PARTNER)] : probe;
}

void after(void) {
    for (long done = 0, count; done < END; done += count) {
        if ((count = write(1, MEMORY + done, END - done)) <= 0) leave(1);
    }
}

// What the probe does between storing the registers and loading its reply.
void answer(void) {
    memcpy(MEMORY + STACK_SEEN, MEMORY + STACK, SP - STACK);
    for (size at = 0; at < REGS_SEEN - REGS_OUT; at++) {
        if (MEMORY[REGS_KEPT + at]) MEMORY[REGS_REPLY + at] = MEMORY[REGS_SEEN + at];
    }
    if (!WORD(RESULT_BYTES)) return;
    void *result = AT(void *, WORD(RESULT_ADDRESS_AT));
    memcpy(result, MEMORY + SENT, WORD(RESULT_BYTES));
    if (WORD(RETURNED_ADDRESS_AT)) AT(void *, WORD(RETURNED_ADDRESS_AT)) = result;
}

#ifdef __x86_64__
// Clang moves a `__bf16` as a float, and has this make it one again.
float __truncsfbf2(float wide) {
    union { float value; unsigned bits; } both = {wide};
    both.bits >>= 16;
    return both.value;
}
#endif
