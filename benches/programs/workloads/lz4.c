// Compresses a text into frames at three levels, and decompresses it again.
#include "lz4frame.h"
#include "sample.h"
#include <stdio.h>
#include <string.h>

enum { SIZE = 300000 };
static unsigned char text[SIZE], packed[2 * SIZE], unpacked[SIZE];

int main(void) {
  fill_with_words(text, SIZE);
  // The fast compressor, the one with hash chains, and the optimal parser.
  const int levels[] = {0, 4, 10};
  for (int nth = 0; nth < 3; nth++) {
    LZ4F_preferences_t preferences = {.compressionLevel = levels[nth]};
    preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
    size_t size = LZ4F_compressFrame(packed, sizeof packed, text, SIZE, &preferences);
    if (LZ4F_isError(size)) return 1;

    LZ4F_dctx *context;
    size_t read = size, restored = SIZE;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION))) return 2;
    if (LZ4F_decompress(context, unpacked, &restored, packed, &read, NULL) != 0) return 3;
    LZ4F_freeDecompressionContext(context);
    if (restored != SIZE || memcmp(text, unpacked, SIZE) != 0) return 4;
    printf("level %d: %zu bytes, %08x\n", levels[nth], size, hash(packed, size));
  }
}
