/* --read-variable: what hvprobe.efi left, as efivarfs shows it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "../collect/collect.h"
#include "report/summary.h"
#include "tool.h"

#define EFIVARS "sys/firmware/efi/efivars"

enum {
    ATTRIBUTES_SIZE = 4,
    LARGEST_VARIABLE = 64 << 10,
};

static hvp_exit explain_absence(int root)
{
    if (faccessat(root, "sys/firmware/efi", F_OK, 0))
        return complain("there are no EFI variables: this system did not boot through UEFI");
    return complain("no result variable was found; boot hvprobe.efi with --set-variable, and "
                    "check that efivarfs is mounted on /" EFIVARS);
}

hvp_exit print_variables(const hvp_sink *sink)
{
    hvp_pool pool = {0};
    hvp_exit status = HVP_EXIT_OK;
    bool found = false;
    int root = hvp_open_sysroot();
    for (size_t i = 0; i < HVP_VARIABLE_COUNT; i++) {
        char path[HVP_TEXT_SIZE];
        HVP_FORMAT(path, EFIVARS "/%s-" HVP_VARIABLE_GUID, hvp_variable_names[i]);
        hvp_bytes file;
        int error = hvp_read_file(&pool, root, path, LARGEST_VARIABLE, &file);
        hvp_bytes value = hvp_skip(file, ATTRIBUTES_SIZE);
        if (value.size)
            hvp_print(sink, "%s=%.*s\n", hvp_variable_names[i], HVP_SPAN(value));
        else if (error && error != ENOENT)
            status = complain("cannot read /%s: %s", path, strerror(error));
        found = found || value.size;
    }
    if (!found && status == HVP_EXIT_OK)
        status = explain_absence(root);
    if (root >= 0)
        close(root);
    hvp_pool_free(&pool);
    return status;
}
