/* Services that pass each call on to the real firmware, but keep count and can fail. */
#include "damage.h"

enum {
    MOST_BLOCKS = 256,
    FENCE_SIZE = 16,
    JUNK = 0xAF,
};

firmware given;

typedef struct block {
    uint8_t *memory;
    size_t size;
} block;

static block blocks[MOST_BLOCKS];

static block *find_block(const void *memory)
{
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        if (blocks[i].memory == memory)
            return &blocks[i];
    return NULL;
}

static void count_bytes(size_t size)
{
    given.held += size;
    if (given.held > given.peak)
        given.peak = given.held;
}

static bool allocation_fails(void)
{
    given.allocations++;
    return given.allocations >= given.first_failing && given.allocations <= given.last_failing;
}

/* Junk fills the block and a fence after it, since real pools are often zeroed and padded. */
static EFI_STATUS EFIAPI allocate_pool(EFI_MEMORY_TYPE type, UINTN size, void **memory)
{
    block *unused = find_block(NULL);
    if (allocation_fails() || !unused ||
        EFI_ERROR(hvp_boot->AllocatePool(type, size + FENCE_SIZE, memory)))
        return EFI_OUT_OF_RESOURCES;
    hvp_boot->SetMem(*memory, size + FENCE_SIZE, JUNK);
    *unused = (block){*memory, size};
    count_bytes(size);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI free_pool(void *memory)
{
    block *known = memory ? find_block(memory) : NULL;
    given.bad_frees += !known || !hvp_all(hvp_view(known->memory + known->size, FENCE_SIZE), JUNK);
    if (!known)
        return EFI_INVALID_PARAMETER;
    hvp_boot->SetMem(memory, known->size, JUNK);
    given.held -= known->size;
    known->memory = NULL;
    return hvp_boot->FreePool(memory);
}

static EFI_STATUS EFIAPI allocate_pages(EFI_ALLOCATE_TYPE how, EFI_MEMORY_TYPE type, UINTN pages,
                                        EFI_PHYSICAL_ADDRESS *address)
{
    if (allocation_fails() || EFI_ERROR(hvp_boot->AllocatePages(how, type, pages, address)))
        return EFI_OUT_OF_RESOURCES;
    count_bytes(pages * EFI_PAGE_SIZE);
    return EFI_SUCCESS;
}

static EFI_STATUS EFIAPI free_pages(EFI_PHYSICAL_ADDRESS address, UINTN pages)
{
    given.held -= pages * EFI_PAGE_SIZE;
    return hvp_boot->FreePages(address, pages);
}

/* The firmware allocates this list, but it is the caller's to free. */
static EFI_STATUS EFIAPI locate_handles(EFI_LOCATE_SEARCH_TYPE search, EFI_GUID *guid, void *key,
                                        UINTN *count, EFI_HANDLE **handles)
{
    EFI_HANDLE *found;
    EFI_STATUS status = hvp_boot->LocateHandleBuffer(search, guid, key, count, &found);
    if (EFI_ERROR(status))
        return status;
    status = allocate_pool(EfiBootServicesData, *count * sizeof *found, (void **)handles);
    if (!EFI_ERROR(status))
        hvp_copy(*handles, hvp_view(found, *count * sizeof *found));
    hvp_free(found);
    return status;
}

static bool is_guid(const EFI_GUID *guid, const EFI_GUID *wanted)
{
    return wanted && hvp_same(hvp_view(guid, sizeof *guid), hvp_view(wanted, sizeof *wanted));
}

static EFI_STATUS EFIAPI handle_protocol(EFI_HANDLE handle, EFI_GUID *guid, void **interface)
{
    static const EFI_GUID loaded_image = EFI_LOADED_IMAGE_PROTOCOL_GUID;
    EFI_STATUS status = hvp_boot->HandleProtocol(handle, guid, interface);
    if (handle == given.handle && is_guid(guid, &loaded_image))
        *interface = &given.image;
    else if (!EFI_ERROR(status) && is_guid(guid, given.wild_protocol))
        *interface = WILD;
    return status;
}

static EFI_STATUS EFIAPI set_variable(CHAR16 *name, EFI_GUID *guid, UINT32 attributes, UINTN size,
                                      void *value)
{
    given.variable_writes++;
    if (given.variable_fault)
        return given.variable_fault;
    return hvp_system->RuntimeServices->SetVariable(name, guid, attributes, size, value);
}

static EFI_STATUS EFIAPI install(EFI_HANDLE *handle, EFI_GUID *guid, EFI_INTERFACE_TYPE type,
                                 void *interface)
{
    EFI_STATUS status = given.install_fault
                            ? given.install_fault
                            : hvp_boot->InstallProtocolInterface(handle, guid, type, interface);
    given.protocols += !EFI_ERROR(status);
    return status;
}

static EFI_STATUS EFIAPI uninstall(EFI_HANDLE handle, EFI_GUID *guid, void *interface)
{
    EFI_STATUS status = hvp_boot->UninstallProtocolInterface(handle, guid, interface);
    given.protocols -= !EFI_ERROR(status);
    return status;
}

static EFI_STATUS EFIAPI create_event(UINT32 type, EFI_TPL level, EFI_EVENT_NOTIFY notify,
                                      void *context, EFI_EVENT *event)
{
    EFI_STATUS status = given.event_fault
                            ? given.event_fault
                            : hvp_boot->CreateEvent(type, level, notify, context, event);
    given.events += !EFI_ERROR(status);
    return status;
}

static EFI_STATUS EFIAPI close_event(EFI_EVENT event)
{
    given.events--;
    return hvp_boot->CloseEvent(event);
}

static EFI_STATUS EFIAPI set_watchdog(UINTN seconds, UINT64 code, UINTN size, CHAR16 *data)
{
    given.watchdog = seconds;
    return hvp_boot->SetWatchdogTimer(seconds, code, size, data);
}

static EFI_STATUS EFIAPI wait_for_event(UINTN count, EFI_EVENT *events, UINTN *fired)
{
    given.waits++;
    given.watched_waits += given.watchdog > 0;
    return hvp_boot->WaitForEvent(count, events, fired);
}

void copy_firmware(EFI_HANDLE handle, const EFI_LOADED_IMAGE *image)
{
    hvp_boot->SetMem(&given, sizeof given, 0);
    given.handle = handle;
    given.image = *image;
    given.watchdog = BOOT_WATCHDOG_SECONDS;

    given.boot = *hvp_boot;
    given.boot.AllocatePool = allocate_pool;
    given.boot.FreePool = free_pool;
    given.boot.AllocatePages = allocate_pages;
    given.boot.FreePages = free_pages;
    given.boot.LocateHandleBuffer = locate_handles;
    given.boot.HandleProtocol = handle_protocol;
    given.boot.SetWatchdogTimer = set_watchdog;
    given.boot.WaitForEvent = wait_for_event;
    given.boot.InstallProtocolInterface = install;
    given.boot.UninstallProtocolInterface = uninstall;
    given.boot.CreateEvent = create_event;
    given.boot.CloseEvent = close_event;
    given.runtime = *hvp_system->RuntimeServices;
    given.runtime.SetVariable = set_variable;

    given.system = *hvp_system;
    given.system.BootServices = &given.boot;
    given.system.RuntimeServices = &given.runtime;
    given.system.ConfigurationTable = given.tables;
    given.system.NumberOfTableEntries = hvp_min(hvp_system->NumberOfTableEntries, MOST_TABLES - 1);
    for (size_t i = 0; i < given.system.NumberOfTableEntries; i++)
        given.tables[i] = hvp_system->ConfigurationTable[i];
}
