#include "collect.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/print.h"
#include "base/text.h"
#include "parse/acpi.h"
#include "parse/facts.h"

enum {
    XEN_FEATURE_DOM0 = 1 << 11
};

static void add_acpi_table(hvp_collection *from, int folder, const char *name, void *context)
{
    hvp_acpi_table *tables = context;
    hvp_facts *facts = &from->facts;
    if (hvp_is_licence_table(hvp_text(name)))
        return;
    hvp_bytes table = hvp_collect_file(from, folder, name, HVP_MAX_ACPI_TABLE_BYTES);
    if (table.size && facts->acpi_count == HVP_MAX_ACPI_TABLES)
        hvp_warn(&facts->warnings, "ACPI table %s skipped: there are too many (limit 1,024)", name);
    else if (table.size)
        tables[facts->acpi_count++] = (hvp_acpi_table){.bytes = table};
}

static void collect_acpi(hvp_collection *from)
{
    hvp_acpi_table *tables = hvp_collect_room(from, HVP_MAX_ACPI_TABLES * sizeof *tables);
    from->facts.acpi = tables;
    if (tables)
        hvp_visit_folder(from, "sys/firmware/acpi/tables", add_acpi_table, tables);
}

/* The id files are the kernel's copy. Reading `config` would wake a sleeping device. */
static uint32_t read_pci_id(int folder, const char *name, const char *file)
{
    char path[HVP_TEXT_SIZE], text[16];
    HVP_FORMAT(path, "%s/%s", name, file);
    int descriptor = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return 0;
    ssize_t size = read(descriptor, text, sizeof text);
    close(descriptor);
    uint64_t id = 0;
    hvp_parse_hex(hvp_trim(hvp_view(text, size > 0 ? (size_t)size : 0)), &id);
    return (uint32_t)id;
}

static void add_pci_function(hvp_collection *from, int folder, const char *name, void *context)
{
    hvp_pci_function *functions = context, at;
    hvp_facts *facts = &from->facts;
    if (!hvp_parse_pci_slot(hvp_text(name), &at))
        return;
    if (facts->pci_count == HVP_MAX_PCI_FUNCTIONS) {
        hvp_warn(&facts->warnings, "PCI function %s skipped (limit 16,384)", name);
        return;
    }
    uint32_t class_code = read_pci_id(folder, name, "class");
    at.class_code = (uint16_t)(class_code >> 8);
    at.interface = (uint8_t)class_code;
    at.revision = (uint8_t)read_pci_id(folder, name, "revision");
    at.vendor_id = (uint16_t)read_pci_id(folder, name, "vendor");
    at.device_id = (uint16_t)read_pci_id(folder, name, "device");
    at.subsystem_vendor_id = (uint16_t)read_pci_id(folder, name, "subsystem_vendor");
    at.subsystem_id = (uint16_t)read_pci_id(folder, name, "subsystem_device");
    if (at.vendor_id)
        functions[facts->pci_count++] = at;
}

static void collect_pci(hvp_collection *from)
{
    hvp_pci_function *functions = hvp_collect_room(from, HVP_MAX_PCI_FUNCTIONS * sizeof *functions);
    from->facts.pci = functions;
    if (functions)
        hvp_visit_folder(from, "sys/bus/pci/devices", add_pci_function, functions);
}

/* Only cards: a host's bridges and taps carry the prefixes of the VMs that it runs. */
static void add_card(hvp_collection *from, int folder, const char *name, void *context)
{
    (void)context;
    char path[HVP_TEXT_SIZE];
    HVP_FORMAT(path, "%s/device", name);
    if (faccessat(folder, path, F_OK, 0))
        return;
    HVP_FORMAT(path, "sys/class/net/%s/address", name);
    hvp_add_mac_text(&from->facts, hvp_collect_line(from, path));
}

static void collect_hostname(hvp_collection *from)
{
    struct utsname system;
    hvp_offer_hostname(&from->facts, hvp_collect_line(from, "proc/sys/kernel/hostname"), "system");
    if (!uname(&system))
        hvp_offer_hostname(&from->facts, hvp_text(system.nodename), "system");
}

static bool is_xen_dom0(hvp_collection *from)
{
    uint64_t features = 0;
    if (hvp_parse_hex(hvp_collect_line(from, "sys/hypervisor/properties/features"), &features))
        return features & XEN_FEATURE_DOM0;
    return hvp_matches(hvp_collect_line(from, "proc/xen/capabilities"), "*control_d*");
}

hvp_facts *hvp_collect_linux(void)
{
    hvp_collection *from = calloc(1, sizeof *from);
    if (!from)
        return NULL;
    from->root = hvp_open_sysroot();
    hvp_collect_cpu(from);
    hvp_collect_smbios(from);
    collect_acpi(from);
    collect_pci(from);
    hvp_collect_devicetree(from);
    hvp_visit_folder(from, "sys/class/net", add_card, NULL);
    collect_hostname(from);
    from->facts.markers[HVP_MARKER_XEN_DOM0] = is_xen_dom0(from);
    if (from->root >= 0)
        close(from->root);
    if (!from->out_of_memory)
        return &from->facts;
    hvp_release(&from->facts);
    return NULL;
}

void hvp_release(hvp_facts *facts)
{
    hvp_collection *collection = (hvp_collection *)facts;
    if (collection)
        hvp_pool_free(&collection->pool);
    free(collection);
}
