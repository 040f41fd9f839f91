#include "paths.h"

#include <string.h>

static size_t hash(const char *path)
{
    size_t value = 0;
    for (; *path; path++)
        value = value * 31 + (uint8_t)*path;
    return value;
}

path_entry *find_path(path_table *table, const char *path)
{
    path_entry **bucket = &table->buckets[hash(path) % PATH_BUCKETS];
    for (path_entry *entry = *bucket; entry; entry = entry->next)
        if (!strcmp(entry->path, path))
            return entry;
    const char *copy = hvp_pool_join(&table->pool, path, "", "");
    path_entry *entry = copy ? hvp_pool_take(&table->pool, sizeof *entry) : NULL;
    if (entry) {
        *entry = (path_entry){.path = copy, .next = *bucket};
        *bucket = entry;
    }
    return entry;
}
