// What the pinned programs have little of. It tests the conversion from machine IR and back.
#include <arm_neon.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define EIGHT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

static volatile int opaque = 3;

// It changes every register that a call may.
APART int call(int number) {
  char text[32];
  return snprintf(text, sizeof text, "%d %f", number, number / 3.0);
}

APART double variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  while (count--) {
    sum += va_arg(list, int) * call(count);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}

struct Large { int words[9]; };

APART int by_value(int first, struct Large large, int last) {
  return first + large.words[opaque] * call(large.words[0]) + large.words[8] - last;
}

APART int frames(int size) {
  int variable[size], far[9000], near[3];
  _Alignas(64) char aligned[70];
  for (int at = 0; at < size; at++) variable[at] = call(at * size);
  for (int at = 0; at < 9000; at++) far[at] = at * opaque;
  near[opaque - 1] = far[8000] + far[8001];
  memset(aligned, size, sizeof aligned);
  return variable[opaque] + near[2] + aligned[opaque] + (uintptr_t)aligned % 64 + far[size];
}

APART int computed_goto(const char *program) {
  static const void *const labels[] = {&&add, &&scale, &&print, &&exchange, &&stop};
  int a = 1, b = 2, c = 3, kept;
#define NEXT goto *labels[*program++ - '0']
  NEXT;
add: a += b; NEXT;
scale: b *= c; if (b & 4) goto add; NEXT;
print: c += call(a); NEXT;
exchange: kept = a, a = b, b = c, c = kept; NEXT;
stop: return a * 10000 + b * 100 + c;
}

APART uint64_t wide(uint64_t a, uint32_t b) {
  static _Atomic uint64_t shared = 5;
  uint64_t expected = 5, sum = 0;
  atomic_compare_exchange_strong(&shared, &expected, a);
  for (uint32_t turn = 0; turn < b; turn++) {
    // Each narrow value is widened after a call, so the top of its register must still be clear.
    uint32_t low = (uint32_t)(a >> turn) * b, kept = (low & 0xffff) | 0x80010000;
    sum += call(turn);
    sum += (uint64_t)low * kept + atomic_fetch_add(&shared, kept) / (low | 1);
  }
  return sum + (uint64_t)((long double)a / 7);
}

APART int assembly(int a, int b) {
  int early;
  __asm__("add %0, %1, %2\n\tadd %1, %0, %2" : "=&r"(early), "+r"(a) : "r"(b) : "cc", "d8", "d9");
  return early * call(a) + b;
}

// More tuples than there are registers live through calls, and have parts replaced.
APART unsigned tuples(uint8_t *bytes, int turns) {
#define LOAD(n) uint8x16x4_t quad##n = vld4q_u8(bytes + 9 * n); uint8x8x3_t triple##n = vld3_u8(bytes + n);
  EIGHT(LOAD)
  float32x4_t floats = vdupq_n_f32(turns);
  for (int turn = 0; turn < turns; turn++) {
#define MIX(n) \
    quad##n.val[n % 4] = vaddq_u8(quad##n.val[(n + 1) % 4], vcombine_u8(triple##n.val[2], vdup_n_u8(0))); \
    triple##n.val[n % 3] = vtbl3_u8(triple##n, vshr_n_u8(vget_high_u8(quad##n.val[3]), 3)); \
    if (turn % 3 == n % 3) triple##n = vld3_lane_u8(bytes + call(turn), triple##n, n);
    EIGHT(MIX)
    floats = vsetq_lane_f32(vgetq_lane_f32(floats, 3) + call(turn), vextq_f32(floats, floats, 1), 1);
  }
#define STORE(n) vst4q_u8(bytes + 64 * n, quad##n); vst3_u8(bytes + 512 + 24 * n, triple##n);
  EIGHT(STORE)
  unsigned sum = vgetq_lane_f32(floats, 0) + vgetq_lane_f32(floats, 1);
  for (int at = 0; at < 704; at++) sum = sum * 31 + bytes[at];
  return sum;
}

int main(void) {
  static uint8_t bytes[704];
  for (int at = 0; at < 704; at++) bytes[at] = at * at >> 2;
  printf("%f\n", variadic(opaque + 2, 1, 0.5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5));
  printf("%d\n", by_value(opaque, (struct Large){{10, 20, 30, 40, 50, 60, 70, 80, 90}}, 7));
  printf("%d %d\n", frames(opaque + 9), computed_goto("0123132013214"));
  printf("%llu\n", (unsigned long long)wide(0xfedcba9876543210 + opaque, opaque + 20));
  printf("%d %u\n", assembly(opaque, 4), tuples(bytes, opaque + 4));
}
