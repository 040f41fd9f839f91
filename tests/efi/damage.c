/*
 * Starts \hvprobe.efi once for each kind of damage, then powers off. Each run prints "<<< NAME",
 * hvprobe's own output, and ">>>" with its status and what it did.
 */
#include "damage.h"
#include "loader.h"

HVP_GUID(disk_info, 0xd432a67f, 0x14dc, 0x484b, 0xb3, 0xbb, 0x3f, 0x02, 0x91, 0x84, 0x93, 0x27);

#define BYTES(literal) hvp_view(literal, sizeof(literal) - 1)
#define EDK2_TAG       BYTES("\x4e\xac\x08\x81\x11\x9f\x59\x4d\x85\x0e\xe2\x1a\x52\x2c\x59\xb2")
#define GATE           "--print verdict --expect physical"
#define CHAIN          "--quiet --chain installer.efi --chain-args return --initrd one --initrd two"
#define POST           "--quiet --post http://10.0.2.100/200"

static EFI_HANDLE loader, disk;
static hvp_bytes file;
static _Alignas(CHAR16) uint8_t options[40 << 10];

static void add_bytes(hvp_bytes bytes)
{
    hvp_copy((uint8_t *)given.image.LoadOptions + given.image.LoadOptionsSize, bytes);
    given.image.LoadOptionsSize += (UINT32)bytes.size;
}

/* As UTF-16, with no terminator. */
static void add_text(const char *text)
{
    for (; *text; text++)
        add_bytes(hvp_view((char[]){*text, 0}, 2));
}

static void load(const char *text)
{
    EFI_HANDLE handle = NULL;
    require(!hvp_boot->LoadImage(FALSE, loader, NULL, (void *)file.data, file.size, &handle),
            "load hvprobe");
    EFI_LOADED_IMAGE *image = hvp_loaded_image(handle);
    copy_firmware(handle, image);
    image->SystemTable = &given.system; /* which edk2 passes to the entry point */
    given.image.DeviceHandle = disk;
    given.image.LoadOptions = options;
    add_text(text);
}

static void start(const char *name)
{
    print("<<< %s\r\n", name);
    EFI_STATUS status = hvp_boot->StartImage(given.handle, NULL, NULL);
    print("\r\n>>> status=%u allocations=%zu peak=%zu held=%zu bad_frees=%zu variable_writes=%zu "
          "waits=%zu watched_waits=%zu watchdog=%zu events=%zu protocols=%zu\r\n",
          (unsigned)(uint16_t)status, given.allocations, given.peak, given.held, given.bad_frees,
          given.variable_writes, given.waits, given.watched_waits, given.watchdog, given.events,
          given.protocols);
}

static void run(const char *name, const char *text)
{
    load(text);
    start(name);
}

static void try_wild_pointers(void)
{
    load("--json");
    given.system.FirmwareVendor = WILD;
    start("vendor-wild");
    load("--json");
    given.wild_protocol = &hvp_pci_io_guid;
    start("pci-protocol-wild");
    load("--json");
    given.wild_protocol = &disk_info;
    start("disk-protocol-wild");
    load("--print verdict");
    given.system.FirmwareVendor = NULL;
    given.image.FilePath = WILD;
    start("vendor-null-path-wild");
}

static void try_unreadable_options(void)
{
    load(GATE);
    given.image.LoadOptions = WILD;
    start("options-wild");
    load(GATE);
    given.image.LoadOptionsSize = UINT32_MAX;
    start("options-4gib");
    load(GATE);
    while (given.image.LoadOptionsSize < sizeof options)
        add_text(" ");
    start("options-too-long");
    load(GATE);
    given.image.LoadOptions = NULL;
    start("options-null");
}

static void try_junk_options(void)
{
    load(GATE);
    add_bytes(BYTES("x"));
    start("options-odd-size");
    load("");
    given.image.LoadOptions = options + 1;
    add_text(GATE);
    start("options-odd-address");
    load("");
    add_bytes(BYTES("\1\0\0\0\4\0U\0S\0B\0\0\0\x7f\xff\4\0"));
    add_text(GATE);
    start("options-whole-boot-entry");
    load(GATE);
    add_bytes(EDK2_TAG);
    start("options-then-edk2-tag");
    load("");
    add_bytes(BYTES(GATE));
    start("options-8-bit");
    load("");
    add_bytes(BYTES("\x9c\xfe\x01\xd8\x7f\x12 \0"));
    add_text(GATE);
    start("options-after-junk");
    load("");
    add_bytes(EDK2_TAG);
    start("options-only-edk2-tag");
    load("");
    add_bytes(BYTES("\xff"));
    start("options-one-byte");
}

static void run_with_failing_store(const char *name, const char *text, EFI_STATUS fault)
{
    load(text);
    given.variable_fault = fault;
    start(name);
}

static void try_variables(void)
{
    run_with_failing_store("store-full", "--print verdict --set-variable", EFI_OUT_OF_RESOURCES);
    run_with_failing_store("store-broken", "--print verdict --set-variable=persistent",
                           EFI_DEVICE_ERROR);
    run_with_failing_store("store-broken-gate-fails", GATE " --set-variable", EFI_DEVICE_ERROR);
    run_with_failing_store("store-locked-hostname", "--print verdict --set-hostname node1",
                           EFI_WRITE_PROTECTED);
    run("store-first", "--quiet --set-variable=persistent");
    run("store-unchanged", "--quiet --set-variable=persistent");
    load("--quiet --set-variable=persistent --disable pci");
    given.system.FirmwareVendor = WILD; /* read again before a persistent write */
    start("store-changed");
    run_with_failing_store("store-locked-clear", "--print verdict --clear-variable",
                           EFI_WRITE_PROTECTED);
    run("store-clear", "--quiet --clear-variable");
}

/* Fails each allocation in turn from number `first` on: that one alone, or all later ones too. */
static void try_each_allocation(const char *kind, const char *text, size_t first,
                                bool stays_exhausted)
{
    for (size_t number = first;; number++) {
        char name[HVP_TEXT_SIZE];
        HVP_FORMAT(name, "memory-%s-%zu", kind, number);
        load(text);
        given.first_failing = number;
        given.last_failing = stays_exhausted ? SIZE_MAX : number;
        start(name);
        if (given.allocations < number)
            return;
    }
}

/* The allocations of a dry run are those that come before any delivery, and are tried above. */
static void try_each_delivering_allocation(const char *kind, const char *text)
{
    char name[HVP_TEXT_SIZE];
    HVP_FORMAT(name, "dry-%s", kind);
    load(text);
    add_text(" --dry-run");
    start(name);
    try_each_allocation(kind, text, given.allocations + 1, false);
}

static void try_handing_over(void)
{
    try_each_delivering_allocation("chaining", CHAIN);
    load(CHAIN);
    given.install_fault = EFI_OUT_OF_RESOURCES;
    start("chain-cannot-offer-initrd");
    run("chain-damaged-loader", "--quiet --chain cut.efi --initrd one");
    load(CHAIN);
    given.wild_protocol = &hvp_device_path_guid;
    start("chain-device-path-wild");
}

static void try_posting(void)
{
    run("post-first", POST); /* it starts the drivers, so the later runs are all alike */
    try_each_delivering_allocation("posting", POST);
    load(POST);
    given.event_fault = EFI_OUT_OF_RESOURCES;
    start("post-no-events");
}

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system);

EFI_STATUS EFIAPI efi_main(EFI_HANDLE image, EFI_SYSTEM_TABLE *system)
{
    hvp_use_firmware(system);
    loader = image;
    disk = hvp_loaded_image(loader)->DeviceHandle;
    file = read_whole(loader, L"hvprobe.efi");
    require(reserve_table_memory(), "reserve memory");

    run("sound", "--json");
    run("sound-text", "--all");
    for (const scenario *at = table_scenarios; at->name; at++) {
        load("--json");
        at->plant(at->value);
        start(at->name);
    }
    try_wild_pointers();
    try_unreadable_options();
    try_junk_options();
    try_variables();
    try_each_allocation("once", "--json", 1, false);
    try_each_allocation("exhausted", "--json", 1, true);
    try_each_allocation("saving", "--config saving.conf", 1, false);
    try_handing_over();
    try_posting();

    load("--quiet --pause 1");
    given.image.ParentHandle = NULL; /* as from the boot manager, which sets the watchdog */
    start("pause");
    system->RuntimeServices->ResetSystem(EfiResetShutdown, EFI_SUCCESS, 0, NULL);
    return EFI_SUCCESS;
}
