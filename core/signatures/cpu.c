/* What hypervisors put in CPUID, and answer to an SMCCC call. */
#include "signatures/signatures.h"

/* Without trailing NULs. The last four, older than the hypervisor leaves, sign leaf 0. */
const hvp_text_sign hvp_cpuid_signatures[] = {
    {"Microsoft Hv", BORROWED(HYPERV)}, /* KVM, Xen, VirtualBox and others show it too */
    {"KVMKVMKVM", NATIVE(KVM)},
    {"Linux KVM Hv", NATIVE(KVM)},
    {"TCGTCGTCGTCG", NATIVE(QEMU)},
    {"VMwareVMware", NATIVE(VMWARE)},
    {"XenVMMXenVMM", NATIVE(XEN)},
    {"VBoxVBoxVBox", NATIVE(VIRTUALBOX)},
    {"*lrpepyh*vr", NATIVE(PARALLELS)},
    {"*prl hyperv*", NATIVE(PARALLELS)},
    {"bhyve bhyve*", NATIVE(BHYVE)},
    {"BHyVE BHyVE*", NATIVE(BHYVE)},
    {"Apple VZ", NATIVE(APPLE)},
    {"ACRNACRNACRN", NATIVE(ACRN)},
    {"*QNXQVMBSQG*", NATIVE(QNX)},
    {"*QXNQSBMV*", NATIVE(QNX)},
    {"SRESRESRESRE", NATIVE(SRE)},
    {"OpenBSDVMM58", NATIVE(VMM)},
    {"___ NVMM ___", NATIVE(NVMM)},
    {"LKVMLKVMLKVM", NATIVE(LKVM)},
    {"HAXMHAXMHAXM", NATIVE(HAXM)},
    {"UnisysSpar64", NATIVE(SPAR)},
    {"Jailhouse", NATIVE(JAILHOUSE)},
    {"EVMMEVMMEVMM", NATIVE(KGT)},
    {"Barevisor!", NATIVE(BAREVISOR)},
    {"MiniVisor", NATIVE(MINIVISOR)},
    {"NoirVisor ZT", NATIVE(NOIRVISOR)},
    {"*PpyH*", NATIVE(HYPERPLATFORM)},
    {"Neko Project", NATIVE(NEKO)},
    {"Compaq FX!32", NATIVE(FX32)},
    {"Insignia 586", NATIVE(REALPC)},
    {"ConnectixCPU", NATIVE(VPC)},
    {0},
};

/* The "KVM" models are QEMU's, and it offers them under any accelerator. */
const hvp_text_sign hvp_cpu_brands[] = {
    {"QEMU Virtual CPU*", PLATFORM(QEMU)},
    {"QEMU TCG CPU*", PLATFORM(QEMU)},
    {"Common KVM processor*", PLATFORM(QEMU)},
    {"Common 32-bit KVM processor*", PLATFORM(QEMU)},
    {0},
};

/* Real models with the speed left out, spaces and all. */
const hvp_text_sign hvp_bochs_cpu_brands[] = {
    {"AMD Athlon(tm) processor", HINT(BOCHS)},
    {"              Intel(R) Pentium(R) 4 CPU        ", HINT(BOCHS)},
    {0},
};

/* As w0 to w3. Gunyah is not here: physical Qualcomm machines boot under it. */
const hvp_text_sign hvp_smccc_uids[] = {
    {"b66fb428 e911c52e 564bcaa9 743a004d", NATIVE(KVM)},
    {"4d32ba58 cd244764 8eef6c75 16597024", NATIVE(HYPERV)},
    {"dc1218a7 694398c6 d179cf9a 67e6de8d", NATIVE(XEN)},
    {"d04e137e 8d48823b c169ee8c e7db1192", NATIVE(GENIEZONE)},
    {0},
};
