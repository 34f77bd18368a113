// Deflates a text at three levels, and inflates it again.
#include "sample.h"
#include "zlib.h"
#include <stdio.h>
#include <string.h>

enum { SIZE = 300000 };
static unsigned char text[SIZE], packed[2 * SIZE], unpacked[SIZE];

int main(void) {
  fill_with_words(text, SIZE);
  for (int level = 1; level <= 9; level += 4) {
    uLongf size = sizeof packed, restored = SIZE;
    if (compress2(packed, &size, text, SIZE, level) != Z_OK) return 1;
    if (uncompress(unpacked, &restored, packed, size) != Z_OK) return 2;
    if (restored != SIZE || memcmp(text, unpacked, SIZE) != 0) return 3;
    printf("level %d: %lu bytes, %08lx, %08x\n", level, size, crc32(0, packed, size), hash(packed, size));
  }
}
