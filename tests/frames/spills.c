/* The test puts `functions` before this. Each reads from one buffer, and writes to the other. */

#include <stdio.h>

static _Alignas(16) char input[1 << 22], output[1 << 22];

int main(void) {
    if (!fread(input, 1, sizeof input, fopen("input", "rb"))) return 1;
    for (unsigned at = 0; at < sizeof functions / sizeof *functions; at++) {
        fwrite(output, 1, functions[at](input, output) - output, stdout);
        fflush(stdout);
    }
}
