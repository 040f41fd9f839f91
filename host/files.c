#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* `expected` is only a guess: files in /sys and /proc misstate their size. */
static int read_to_end(hvp_pool *pool, int descriptor, size_t expected, size_t limit,
                       hvp_bytes *file)
{
    size_t size = 0, capacity = hvp_min(expected, limit) + 1;
    uint8_t *data = hvp_pool_take(pool, capacity);
    while (data) {
        ssize_t count = read(descriptor, data + size, capacity - size);
        if (count < 0 && errno != EINTR)
            return errno;
        if (count == 0) {
            *file = hvp_view(data, size);
            return 0;
        }
        size += count > 0 ? (size_t)count : 0;
        if (size > limit)
            return EFBIG;
        if (size == capacity) {
            capacity = hvp_min(2 * capacity + 4096, limit + 1);
            data = hvp_pool_resize_last(pool, capacity);
        }
    }
    return ENOMEM;
}

int hvp_read_all(hvp_pool *pool, int descriptor, size_t limit, hvp_bytes *file)
{
    return read_to_end(pool, descriptor, 0, limit, file);
}

int hvp_read_file(hvp_pool *pool, int folder, const char *path, size_t limit, hvp_bytes *file)
{
    *file = hvp_view(NULL, 0);
    int descriptor = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno;
    struct stat about;
    int error;
    if (fstat(descriptor, &about))
        error = errno;
    else if (!S_ISREG(about.st_mode))
        error = S_ISDIR(about.st_mode) ? EISDIR : ESPIPE;
    else if ((uintmax_t)about.st_size > limit)
        error = EFBIG;
    else
        error = read_to_end(pool, descriptor, (size_t)about.st_size, limit, file);
    close(descriptor);
    return error;
}
