#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void **blocks;
static size_t block_count, block_capacity;

void fail(const char *file, int line, const char *promise)
{
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, promise);
    abort();
}

static void *grown(void *memory, size_t size)
{
    void *larger = realloc(memory, size);
    REQUIRE(larger);
    return larger;
}

void *take_block(size_t size)
{
    if (block_count == block_capacity) {
        block_capacity = 2 * block_capacity + 64;
        blocks = grown(blocks, block_capacity * sizeof *blocks);
    }
    return blocks[block_count++] = grown(NULL, size ? size : 1);
}

hvp_bytes exact_copy(hvp_bytes bytes)
{
    if (!bytes.size)
        return hvp_view(NULL, 0);
    return hvp_view(memcpy(take_block(bytes.size), bytes.data, bytes.size), bytes.size);
}

void free_blocks(void)
{
    while (block_count)
        free(blocks[--block_count]);
}

static void record(void *context, const char *text, size_t length)
{
    recording *output = context;
    if (!length)
        return;
    if (output->size + length > output->capacity) {
        output->capacity = 2 * (output->size + length) + 8192;
        output->data = grown(output->data, output->capacity);
    }
    memcpy(output->data + output->size, text, length);
    output->size += length;
}

hvp_sink record_to(recording *output)
{
    return (hvp_sink){.write = record, .context = output};
}

hvp_bytes recorded(recording *output)
{
    hvp_bytes copy = exact_copy(hvp_view(output->data, output->size));
    free(output->data);
    *output = (recording){0};
    return copy;
}

static hvp_bytes read_image(void *context, uint64_t address, size_t size)
{
    const hvp_bytes *image = context;
    if (address < MEMORY_BASE || address - MEMORY_BASE > image->size)
        return hvp_view(NULL, 0);
    return exact_copy(hvp_slice(*image, (size_t)(address - MEMORY_BASE), size));
}

hvp_memory memory_of(hvp_bytes *image)
{
    return (hvp_memory){read_image, image};
}

bool is_inside(hvp_bytes part, hvp_bytes whole)
{
    return !part.size || hvp_has(whole, (uintptr_t)part.data - (uintptr_t)whole.data, part.size);
}

bool is_printable_text(hvp_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || text.data[i] > '~')
            return false;
    return true;
}
