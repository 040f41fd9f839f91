/* Reading a capture from its folder. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/unicode.h"
#include "tool.h"

enum {
    SHOWN_PATH = 80 /* the end of it, so that the cause and the cure always fit */
};

static int decode(hvp_pool *pool, hvp_bytes *file)
{
    if (!hvp_is_utf16(*file)) {
        *file = hvp_without_utf8_mark(*file);
        return 0;
    }
    size_t size = file->size / 2 * 3 + 1;
    char *text = hvp_pool_take(pool, size);
    if (!text)
        return ENOMEM;
    hvp_buffer buffer;
    hvp_sink sink = hvp_buffer_sink(&buffer, text, size);
    hvp_write_decoded(&sink, *file);
    *file = hvp_view(text, buffer.length);
    return 0;
}

static const char *explain(int error)
{
    if (error == EFBIG)
        return "the file is too large (limit 128 MiB)";
    return error == ESPIPE ? "not a regular file" : strerror(error);
}

/* Returns NULL, or why the file is refused. */
static const char *load_file(int folder, size_t index, hvp_pool *pool, hvp_replay *replay,
                             size_t *found)
{
    const hvp_capture_file *kind = &hvp_capture_files[index];
    hvp_bytes file;
    replay->line = 0;
    int error = hvp_read_file(pool, folder, kind->name, HVP_MAX_CAPTURE_FILE_BYTES, &file);
    if (error == ENOENT)
        return NULL;
    ++*found;
    if (!error && kind->is_text)
        error = decode(pool, &file);
    if (!error && !strcmp(kind->name, "acpi.txt")) {
        replay->table_capacity = HVP_TABLE_ROOM(file.size);
        replay->table_bytes = hvp_pool_take(pool, replay->table_capacity);
        error = replay->table_bytes ? 0 : ENOMEM;
    }
    if (error)
        return explain(error);
    if (!file.size) /* what a command that failed leaves behind */
        hvp_warn(&replay->facts.warnings, "%s is empty", kind->name);
    return hvp_replay_file(replay, index, file) ? NULL : replay->fault;
}

bool load_capture(const char *folder, hvp_pool *pool, hvp_replay *replay,
                  char error[HVP_LONG_TEXT_SIZE])
{
    size_t length = strlen(folder);
    const char *cut = length > SHOWN_PATH ? "..." : "";
    const char *shown = folder + length - hvp_min(length, SHOWN_PATH);
    hvp_start_replay(replay);
    int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        hvp_format(error, HVP_LONG_TEXT_SIZE, "%s%s: %s", cut, shown,
                   errno == ENOTDIR ? "not a folder; --from takes the folder that holds the files"
                                    : strerror(errno));
        return false;
    }
    const char *fault = NULL;
    size_t found = 0;
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT && !fault; i++) {
        char line[32] = "";
        fault = load_file(descriptor, i, pool, replay, &found);
        if (fault && replay->line)
            HVP_FORMAT(line, " line %zu", replay->line);
        if (fault)
            hvp_format(error, HVP_LONG_TEXT_SIZE, "%s%s/%s%s: %s", cut, shown,
                       hvp_capture_files[i].name, line, fault);
    }
    close(descriptor);
    if (!found)
        hvp_warn(&replay->facts.warnings,
                 "the folder holds no capture file, such as cpuid.txt or smbios.bin");
    return !fault;
}
