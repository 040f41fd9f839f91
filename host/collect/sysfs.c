/* Reading /sys and /proc, where anything may be missing or kept for root. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/print.h"
#include "base/text.h"
#include "collect.h"

enum {
    PAGE_SIZE_AT_MOST = 64 << 10 /* sysfs claims a page for every text file */
};

int hvp_open_sysroot(void)
{
    const char *root = secure_getenv("HVPROBE_SYSROOT");
    return open(root && root[0] ? root : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
}

hvp_bytes hvp_collect_file(hvp_collection *from, int folder, const char *path, size_t limit)
{
    hvp_bytes file;
    int error = hvp_read_file(&from->pool, folder, path, limit, &file);
    if (error == EFBIG)
        hvp_warn(&from->facts.warnings, "%s skipped: it is over %zu KiB", path, limit >> 10);
    from->out_of_memory = from->out_of_memory || error == ENOMEM;
    return file;
}

hvp_bytes hvp_collect_line(hvp_collection *from, const char *path)
{
    return hvp_trim(hvp_collect_file(from, from->root, path, PAGE_SIZE_AT_MOST));
}

void *hvp_collect_room(hvp_collection *from, size_t size)
{
    void *room = hvp_pool_take(&from->pool, size);
    from->out_of_memory = from->out_of_memory || !room;
    return room;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

void hvp_visit_folder(hvp_collection *from, const char *path, hvp_visitor *visit, void *context)
{
    int folder = openat(from->root, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    struct dirent **entries = NULL;
    int count = scandirat(folder, ".", &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        visit(from, folder, entries[i]->d_name, context);
        free(entries[i]);
    }
    free(entries);
    close(folder);
}
