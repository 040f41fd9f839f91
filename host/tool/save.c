/* Writing reports and captures: to a draft first, which is renamed once it is whole. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool.h"

typedef struct draft {
    char *path;      /* with any symbolic link resolved */
    char *temporary; /* NULL for a device or pipe, which is written directly */
    FILE *stream;
} draft;

static mode_t usual_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* These return 0 or an errno value. */
static int open_draft(draft *file, const char *path)
{
    struct stat about;
    bool exists = !stat(path, &about);
    *file = (draft){0};
    if (exists && !S_ISREG(about.st_mode)) {
        file->stream = fopen(path, "we");
        return file->stream ? 0 : errno;
    }
    if (exists && access(path, W_OK))
        return errno;
    file->path = exists ? realpath(path, NULL) : strdup(path);
    char *name;
    if (!file->path || asprintf(&name, "%s.XXXXXX", file->path) < 0)
        return errno;
    int descriptor = mkstemp(name);
    if (descriptor < 0) {
        int error = errno;
        free(name);
        return error;
    }
    file->temporary = name;
    /* FAT keeps no modes, and that is no reason to fail. */
    (void)fchmod(descriptor, exists ? about.st_mode & 0777 : usual_mode());
    file->stream = fdopen(descriptor, "w");
    return file->stream ? 0 : errno;
}

static int close_draft(draft *file)
{
    bool failed = fflush(file->stream) || ferror(file->stream) ||
                  (file->temporary && fsync(fileno(file->stream)) && errno != EINVAL);
    int error = failed ? (errno ? errno : EIO) : 0;
    return fclose(file->stream) && !error ? errno : error;
}

/* Puts the draft in place, unless there is an error already. */
static int finish_draft(draft *file, int error)
{
    if (file->temporary && !error && rename(file->temporary, file->path))
        error = errno;
    if (file->temporary && error)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    return error;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

hvp_exit save_file(const char *path, hvp_bytes content)
{
    /* Replacing the file behind standard output would cut off what is printed there. */
    if (is_same_file(path, "/dev/stdout")) {
        hvp_sink sink = stream_sink(stdout, false);
        hvp_write(&sink, content);
        return HVP_EXIT_OK;
    }
    draft file;
    int error = open_draft(&file, path);
    if (!error) {
        hvp_sink sink = stream_sink(file.stream, false);
        hvp_write(&sink, content);
        error = close_draft(&file);
    }
    error = finish_draft(&file, error);
    return error ? complain("cannot write %s: %s", path, strerror(error)) : HVP_EXIT_OK;
}

static int make_folders(const char *folder)
{
    char *path = strdup(folder);
    if (!path)
        return errno;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0777); /* the last one tells whether these worked */
        *slash = '/';
    }
    free(path);
    return mkdir(folder, 0777) && errno != EEXIST ? errno : 0;
}

static int draft_capture_file(draft *file, const char *folder, const hvp_capture_file *kind,
                              const hvp_machine *machine, bool *empty)
{
    char *path;
    if (asprintf(&path, "%s/%s", folder, kind->name) < 0)
        return ENOMEM;
    int error = open_draft(file, path);
    free(path);
    if (error)
        return error;
    hvp_sink sink = stream_sink(file->stream, false);
    kind->write(machine, &sink);
    *empty = ftell(file->stream) == 0;
    return close_draft(file);
}

hvp_exit save_capture(const char *folder, const hvp_facts *facts, const hvp_settings *settings)
{
    hvp_machine machine;
    hvp_parse_machine(facts, settings, &machine, NULL);
    draft files[HVP_CAPTURE_FILE_COUNT] = {0};
    bool empty[HVP_CAPTURE_FILE_COUNT] = {0};
    int error = make_folders(folder);
    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT && !error; i++)
        error = draft_capture_file(&files[i], folder, &hvp_capture_files[i], &machine, &empty[i]);

    for (size_t i = 0; i < HVP_CAPTURE_FILE_COUNT; i++) {
        if (error || !empty[i]) {
            error = finish_draft(&files[i], error);
            continue;
        }
        /* An earlier capture's file would mix two machines in one folder. */
        if (files[i].path && unlink(files[i].path) && errno != ENOENT)
            error = errno;
        finish_draft(&files[i], ECANCELED);
    }
    return error ? complain("cannot write the capture %s: %s", folder, strerror(error))
                 : HVP_EXIT_OK;
}
