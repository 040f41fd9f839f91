/* The variable store, with edk2's rules for attributes. */
#include <string.h>

#include "firmware.h"

typedef struct variable {
    char name[64];
    EFI_GUID guid;
    UINT32 attributes;
    hvp_bytes value; /* empty in a free slot */
} variable;

struct fake_variables fake_variables = {.free_bytes = 64 << 10};

static variable store[32];

/* The variable, or else a free slot that has been given its name. */
static variable *slot_for(const CHAR16 *wide_name, const EFI_GUID *guid)
{
    variable wanted = {.guid = *guid}, *free_slot = NULL;
    size_t units = 0;
    while (wide_name[units])
        units++;
    hvp_narrow(wide_name, units, wanted.name, sizeof wanted.name);
    for (variable *at = store; at < store + HVP_COUNT(store); at++) {
        if (!at->value.size)
            free_slot = at;
        else if (same_text(at->name, wanted.name) && !memcmp(&at->guid, guid, sizeof *guid))
            return at;
    }
    assert_non_null(free_slot);
    return memcpy(free_slot, &wanted, sizeof wanted); // NOLINT(clang-analyzer-*): asserted
}

hvp_bytes variable_named(const char *name)
{
    for (const variable *at = store; at < store + HVP_COUNT(store); at++)
        if (at->value.size && same_text(at->name, name))
            return at->value;
    return hvp_view(NULL, 0);
}

static EFI_STATUS EFIAPI get_variable(CHAR16 *name, EFI_GUID *guid, UINT32 *attributes, UINTN *size,
                                      void *value)
{
    const variable *found = slot_for(name, guid);
    if (!found->value.size)
        return EFI_NOT_FOUND;
    UINTN room = *size;
    *size = found->value.size;
    if (room < *size)
        return EFI_BUFFER_TOO_SMALL;
    if (attributes)
        *attributes = found->attributes;
    hvp_copy(value, found->value);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI set_variable(CHAR16 *name, EFI_GUID *guid, UINT32 attributes, UINTN size,
                                      void *value)
{
    variable *found = slot_for(name, guid);
    if (!size && !found->value.size)
        return EFI_NOT_FOUND;
    if (size && found->value.size && attributes != found->attributes)
        return EFI_INVALID_PARAMETER;
    if (size > fake_variables.free_bytes)
        return EFI_OUT_OF_RESOURCES;
    fake_variables.writes++;
    found->attributes = attributes;
    found->value = size ? exact(hvp_view(value, size)) : hvp_view(NULL, 0);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI query_store(UINT32 attributes, UINT64 *total, UINT64 *free,
                                     UINT64 *largest)
{
    (void)attributes;
    fake_variables.queries++;
    *total = 256 << 10;
    *free = fake_variables.free_bytes;
    *largest = 1024;
    return EFI_SUCCESS;
}

void start_variables(void)
{
    fake_runtime.GetVariable = get_variable;
    fake_runtime.SetVariable = set_variable;
    fake_runtime.QueryVariableInfo = query_store;
}
