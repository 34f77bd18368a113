typedef unsigned char I8;
typedef unsigned short I16;
typedef unsigned I32;
typedef unsigned long long I64;
typedef float F32;
typedef double F64;
typedef I32 V128 __attribute__((vector_size(16)));

/* A value of a type, from a string of its bytes. */
#define VALUE(type, bytes) ((const struct __attribute__((packed, may_alias)) { type it; } *)bytes)->it

void report(const void *bytes, unsigned long count);
void spoil(void);

/* The guard keeps its caller's registers in `kept`, loads them from `before`, and once the function
   has returned stores them over the start of `after`. */
I64 kept[32], before[32], after[32];

static void begin(void) {
    for (int at = 0; at < 32; at++) before[at] = after[at] = 0x0123456789abcdef + at * 0x100000001;
}

static void end(I64 result) {
    I64 record[2] = {result, 0};
    for (int at = 0; at < 32; at++) record[1] |= before[at] != after[at];
    report(record, sizeof record);
}

/* A callee hashes its arguments' bytes, and makes its result's of the hash. */
static I32 hash;

static void absorb(const void *value, int count) {
    for (int at = 0; at < count; at++) hash = (hash ^ ((const I8 *)value)[at]) * 16777619;
}

static void squeeze(void *value, int count) {
    for (int at = 0; at < count; at++) ((I8 *)value)[at] = (hash = (hash + 1) * 16777619) >> 24;
    /* A float is then finite: x86 cannot be told to give the interpreter's NaN. */
    for (int at = 3; at < count; at += 4) ((I8 *)value)[at] = (((I8 *)value)[at] & 0x8f) | 0x40;
    hash = 0;
    spoil();
}
