// Seeded input for the workloads, and a hash of their output.
#include <stddef.h>
#include <stdint.h>

static uint32_t next_random(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state >> 8;
}

// Words from a vocabulary of 1,024, some far more often than others. It compresses as prose does.
static void fill_with_words(unsigned char *text, size_t size) {
  size_t at = 0;
  while (at < size) {
    uint32_t draw = next_random();
    uint32_t word = ((draw & 1023) >> (draw >> 10 & 7)) * 2654435761u + 12345;
    for (uint32_t left = 2 + (word >> 29); left > 0 && at < size; left--, word >>= 3)
      text[at++] = 'a' + (word & 15);
    if (at < size) text[at++] = draw >> 20 ? ' ' : '\n';
  }
}

static unsigned hash(const unsigned char *bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t at = 0; at < size; at++) sum = sum * 31 + bytes[at];
  return sum;
}
