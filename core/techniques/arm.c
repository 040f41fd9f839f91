/* The device tree and the SMCCC id, which stand in for CPUID on Arm. */
#include "base/text.h"
#include "techniques/techniques.h"

static bool look_up_list(hvp_probe *probe, const hvp_text_sign *signs, const char *label,
                         hvp_bytes list)
{
    while (list.size)
        hvp_look_up(probe, signs, label, hvp_cut(&list, 0));
    return probe->detected;
}

bool hvp_examine_tree_hypervisor(hvp_probe *probe)
{
    const hvp_devicetree *tree = &probe->machine->tree;
    /* Physical Qualcomm boards boot under Gunyah, and Xen gives its dom0 the node too. */
    bool is_host = hvp_find_compatible(tree->hypervisor_compatible, "*gunyah*").size ||
                   probe->machine->facts->markers[HVP_MARKER_XEN_DOM0];
    if (tree->has_hypervisor_node && !is_host &&
        !look_up_list(probe, hvp_tree_hypervisors, "/hypervisor compatible",
                      tree->hypervisor_compatible))
        hvp_found(probe, HVP_VOTE(NO_BRAND), "a /hypervisor node is present");
    return tree->present;
}

bool hvp_examine_tree_machine(hvp_probe *probe)
{
    const hvp_devicetree *tree = &probe->machine->tree;
    look_up_list(probe, hvp_tree_machines, "/compatible", tree->compatible);
    hvp_look_up(probe, hvp_tree_machines, "/model", tree->model);
    return tree->present;
}

bool hvp_examine_tree_devices(hvp_probe *probe)
{
    const hvp_devicetree *tree = &probe->machine->tree;
    if (tree->qemu_device.size)
        hvp_found(probe, HVP_VOTE(PLATFORM(QEMU)), "a node is compatible with \"%.*s\"",
                  HVP_SPAN(tree->qemu_device));
    return tree->present;
}

bool hvp_examine_smccc(hvp_probe *probe)
{
    const hvp_facts *facts = probe->machine->facts;
    const uint32_t *words = facts->smccc_uid;
    char uid[36];
    HVP_FORMAT(uid, "%08x %08x %08x %08x", words[0], words[1], words[2], words[3]);
    if (facts->has_smccc_uid)
        hvp_look_up(probe, hvp_smccc_uids, "UID", hvp_text(uid));
    return facts->has_smccc_uid;
}
