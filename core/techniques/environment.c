/* The IDT base, the hostname and the firmware itself: all weak. */
#include "base/text.h"
#include "techniques/techniques.h"

bool hvp_examine_idt(hvp_probe *probe)
{
    static const hvp_vote votes[] = {HINT(HYPERV), HINT(VPC)};
    hvp_number base = probe->machine->facts->idt_base;
    if (base.known && base.value >> 24 == 0xE8)
        for (size_t i = 0; i < HVP_COUNT(votes); i++)
            hvp_found(probe, votes[i], "IDT base = 0x%llx", (unsigned long long)base.value);
    return base.known;
}

/* GitHub's hosted runners, which are Azure VMs, are named "runnervm" and five more. */
static bool is_runner_name(hvp_bytes name)
{
    hvp_bytes label = hvp_cut(&name, '.');
    bool matches = label.size == 13 && hvp_is_id(hvp_head(label, 8), "runnervm");
    for (size_t i = 8; i < label.size; i++)
        matches = matches && hvp_is_alnum(label.data[i]);
    return matches;
}

bool hvp_examine_hostname(hvp_probe *probe)
{
    hvp_bytes name = hvp_text(probe->machine->hostname.name);
    if (is_runner_name(name))
        hvp_found(probe, HVP_VOTE(HINT(AZURE_HYPERV)), "hostname = \"%.*s\"", HVP_SPAN(name));
    return name.size > 0;
}

bool hvp_examine_firmware_vendor(hvp_probe *probe)
{
    hvp_bytes vendor = hvp_trim(HVP_FIELD(probe->machine->facts->firmware_vendor));
    hvp_look_up(probe, hvp_firmware_vendors, "vendor", vendor);
    return vendor.size > 0;
}

bool hvp_examine_uefi_objects(hvp_probe *probe)
{
    static const struct {
        const char *name;
        hvp_marker marker;
        hvp_vote vote;
    } objects[] = {
        {"XenBus protocol", HVP_MARKER_XENBUS, PRODUCT(XEN)},
        {"XenIo protocol", HVP_MARKER_XENIO, PRODUCT(XEN)},
        {"VMBus protocol", HVP_MARKER_VMBUS, BORROWED(HYPERV)},
        {"Hyper-V protocol", HVP_MARKER_HYPERV, BORROWED(HYPERV)},
        {"variable VMMBootOrder0000", HVP_MARKER_VMM_BOOT_ORDER, PLATFORM(QEMU)},
    };
    const hvp_facts *facts = probe->machine->facts;
    for (size_t i = 0; i < HVP_COUNT(objects); i++)
        if (facts->markers[objects[i].marker])
            hvp_found(probe, objects[i].vote, "the %s is present", objects[i].name);
    return probe->detected || facts->firmware_vendor[0];
}
