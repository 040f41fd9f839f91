#include "judge/verdict.h"

#include "judge/catalog.h"

typedef struct tally {
    unsigned strong, weak, paired, paired_count;
    bool examined;        /* a fact that could have shown a hypervisor was there to look at */
    bool cpuid_cancelled; /* CPUID shows a hypervisor that this machine is no guest of */
    hvp_brand_index host;
} tally;

static bool can_clear_a_machine(hvp_source source)
{
    return source == HVP_SOURCE_CPUID || source == HVP_SOURCE_SMBIOS || source == HVP_SOURCE_ACPI ||
           source == HVP_SOURCE_PCI || source == HVP_SOURCE_DEVICETREE;
}

static void count_points(tally *total, hvp_role role, unsigned points)
{
    if (role == ROLE_PAIRED) {
        total->paired += points;
        total->paired_count++;
    } else if (points >= HVP_STRONG) {
        total->strong += points;
    } else {
        total->weak += points;
    }
}

/* Where two techniques answer the same question, the earlier one is the more exact. */
static void keep_answers(const hvp_probe *probe, hvp_outcome *outcome)
{
    hvp_cast_votes(&outcome->ballot, probe->ranks);
    for (hvp_brand_index brand = 0; brand < HVP_BRAND_COUNT; brand++)
        if (probe->ranks[brand] == RANK_NATIVE && outcome->native == BRAND_UNKNOWN)
            outcome->native = brand;
    if (outcome->interface == BRAND_UNKNOWN)
        outcome->interface = probe->interface;
    if (outcome->cloud == CLOUD_NONE)
        outcome->cloud = probe->cloud;
    bool refines = outcome->isolation == ISOLATION_SEV && probe->isolation == ISOLATION_SEV_SNP;
    if (outcome->isolation == ISOLATION_NONE || refines)
        outcome->isolation = probe->isolation;
}

static void count_detection(const hvp_probe *probe, hvp_role role, hvp_finding *finding,
                            tally *total, hvp_outcome *outcome)
{
    if (role == ROLE_HOST) {
        total->host = probe->ranks[BRAND_XEN_DOM0] ? BRAND_XEN_DOM0 : BRAND_HYPERV_ROOT;
        total->cpuid_cancelled = true;
    } else if (total->cpuid_cancelled && finding->source == HVP_SOURCE_CPUID) {
        finding->points = 0;
    } else {
        count_points(total, role, finding->points);
        keep_answers(probe, outcome);
    }
}

static unsigned score_of(const tally *total, unsigned threshold)
{
    bool pair = total->paired_count > 1;
    size_t cap = hvp_min(threshold, HVP_STRONG) - 1;
    size_t weak = hvp_min(total->weak + (pair ? 0 : total->paired), cap);
    unsigned uncapped = total->strong + (pair ? total->paired : 0);
    return uncapped + (unsigned)weak;
}

static void conclude(const tally *total, hvp_outcome *outcome)
{
    outcome->score = score_of(total, outcome->threshold);
    if (outcome->score >= outcome->threshold) {
        outcome->verdict = HVP_VIRTUAL;
        hvp_merge_brands(&outcome->ballot);
        outcome->brand = hvp_leading_brand(&outcome->ballot);
        if (outcome->cloud == CLOUD_NONE)
            outcome->cloud = (hvp_cloud_index)hvp_brands[outcome->brand].cloud;
        return;
    }
    *outcome = (hvp_outcome){
        .verdict = total->examined ? HVP_PHYSICAL : HVP_UNKNOWN,
        .score = outcome->score,
        .threshold = outcome->threshold,
        .brand = total->examined ? total->host : BRAND_UNKNOWN,
        .cloud = outcome->cloud,
    };
}

void hvp_reach_verdict(const hvp_machine *machine, hvp_finding *findings, hvp_outcome *outcome)
{
    const hvp_settings *settings = machine->settings;
    tally total = {.cpuid_cancelled = hvp_predates_hypervisor_bit(machine), .host = BRAND_NONE};
    *outcome = (hvp_outcome){0};
    outcome->threshold = settings->threshold ? settings->threshold : HVP_DEFAULT_THRESHOLD;

    for (size_t number = 0; number < hvp_technique_count(settings); number++) {
        hvp_probe probe;
        hvp_finding unwanted, *finding = findings ? &findings[number] : &unwanted;
        hvp_run_technique(machine, number, &probe, finding);
        if (finding->status == HVP_DETECTED)
            count_detection(&probe, hvp_technique_role(number), finding, &total, outcome);
        if (finding->status == HVP_DETECTED || finding->status == HVP_CLEAR)
            total.examined = total.examined || can_clear_a_machine(finding->source);
    }
    conclude(&total, outcome);
}
