/* Runs a fuzz target on the files named, without libFuzzer, and prints each name first. */
#include <stdio.h>

#include "harness.h"

int main(int count, char **words)
{
    static uint8_t room[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(words[i], "rb");
        REQUIRE(file);
        size_t size = fread(room, 1, sizeof room, file);
        REQUIRE(feof(file) && !fclose(file));
        puts(words[i]);
        (void)fflush(stdout);
        hvp_bytes input = exact_copy(hvp_view(room, size));
        LLVMFuzzerTestOneInput(input.data, input.size); /* which frees the copy */
    }
    return 0;
}
