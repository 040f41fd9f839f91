/*
 * The only code of the Linux tool that depends on the architecture. It never executes SIDT: under
 * UMIP that faults or gives a made-up base, and otherwise it gives the kernel's, not firmware's.
 */
#include "collect.h"

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>
#include <fcntl.h>
#include <unistd.h>

#include "parse/cpuid.h"

static bool execute_cpuid(void *context, hvp_cpuid_leaf *leaf)
{
    (void)context;
    __cpuid_count(leaf->leaf, 0, leaf->eax, leaf->ebx, leaf->ecx, leaf->edx);
    return true;
}

void hvp_collect_cpu(hvp_collection *from)
{
    hvp_read_cpuid(&from->facts, execute_cpuid, NULL);
    if (!hvp_has_sev_status(&from->facts))
        return;
    int msr = openat(from->root, "dev/cpu/0/msr", O_RDONLY | O_CLOEXEC);
    if (msr < 0)
        return;
    hvp_number *status = &from->facts.sev_status;
    status->known = pread(msr, &status->value, 8, HVP_MSR_SEV_STATUS) == 8;
    close(msr);
}

#else

void hvp_collect_cpu(hvp_collection *from)
{
    (void)from; /* no CPUID, and only the kernel may make an SMCCC call */
}

#endif
