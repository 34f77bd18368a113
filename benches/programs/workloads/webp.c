// Encodes a picture with loss and without, and decodes it whole and scaled.
#include "sample.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"
#include <stdio.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 192, STRIDE = 4 * WIDTH };
static uint8_t picture[HEIGHT * STRIDE], decoded[HEIGHT * STRIDE];

// Gradients, rings, hard edges and a little noise. No pixel is wholly transparent.
static void draw(void) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      uint8_t *pixel = &picture[y * STRIDE + 4 * x];
      pixel[0] = x + (next_random() & 7);
      pixel[1] = ((x - 100) * (x - 100) + (y - 80) * (y - 80)) >> 6;
      pixel[2] = (x / 24 + y / 24) % 2 ? 220 - y : y / 2;
      pixel[3] = x < 200 ? 255 : 60 + y;
    }
  }
}

static int decode(const char *title, const uint8_t *file, size_t size) {
  WebPDecoderConfig config;
  if (size == 0 || !WebPInitDecoderConfig(&config)) return 0;
  if (!WebPDecodeRGBAInto(file, size, decoded, sizeof decoded, STRIDE)) return 0;
  config.output.colorspace = MODE_BGR;
  config.options.use_scaling = 1;
  config.options.scaled_width = 150;
  config.options.scaled_height = 250;
  if (WebPDecode(file, size, &config) != VP8_STATUS_OK) return 0;
  printf("%s: %zu bytes, %08x, %08x, %08x\n", title, size, hash(file, size),
         hash(decoded, sizeof decoded), hash(config.output.u.RGBA.rgba, config.output.u.RGBA.size));
  WebPFreeDecBuffer(&config.output);
  return 1;
}

int main(void) {
  uint8_t *file;
  draw();
  for (int quality = 30; quality <= 90; quality += 30) {
    size_t size = WebPEncodeRGBA(picture, WIDTH, HEIGHT, STRIDE, quality, &file);
    if (!decode("lossy", file, size)) return 1;
    WebPFree(file);
  }
  size_t size = WebPEncodeLosslessRGBA(picture, WIDTH, HEIGHT, STRIDE, &file);
  if (!decode("lossless", file, size)) return 2;
  return memcmp(picture, decoded, sizeof picture) != 0;
}
