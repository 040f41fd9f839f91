#include "judge/ballot.h"

#include "base/bytes.h"

/* If `first` has a best rank in the range and `second` has any vote, both go to `merged`. */
typedef struct merge {
    hvp_brand_index first;
    hvp_rank lowest, highest;
    hvp_brand_index second, merged;
} merge;

static const merge merges[] = {
    /* QEMU's native signature is TCG's, which rules KVM out. */
    {BRAND_QEMU, RANK_PLATFORM, RANK_PLATFORM, BRAND_KVM, BRAND_QEMU_KVM},
    /* A hint cannot tell these two apart; a real sign of Virtual PC can. */
    {BRAND_VPC, RANK_HINT, RANK_HINT, BRAND_HYPERV, BRAND_HYPERV},
    {BRAND_AZURE_HYPERV, RANK_HINT, RANK_PRODUCT, BRAND_HYPERV, BRAND_AZURE_HYPERV},
    {BRAND_AZURE_HYPERV, RANK_HINT, RANK_PRODUCT, BRAND_VPC, BRAND_AZURE_HYPERV},
    {BRAND_VPC, RANK_NATIVE, RANK_PRODUCT, BRAND_HYPERV, BRAND_VPC},
    {BRAND_VMWARE_HARDENED, RANK_HINT, RANK_PRODUCT, BRAND_VMWARE, BRAND_VMWARE_HARDENED},
};

static void add(hvp_ballot *ballot, size_t brand, uint8_t rank, uint16_t sum)
{
    if (rank > ballot->ranks[brand])
        ballot->ranks[brand] = rank;
    ballot->sums[brand] = (uint16_t)(ballot->sums[brand] + sum);
}

void hvp_cast_votes(hvp_ballot *ballot, const uint8_t ranks[HVP_BRAND_COUNT])
{
    for (size_t brand = 0; brand < HVP_BRAND_COUNT; brand++)
        add(ballot, brand, ranks[brand], ranks[brand]);
}

void hvp_withdraw_brand(hvp_ballot *ballot, hvp_brand_index brand)
{
    ballot->ranks[brand] = RANK_NONE;
    ballot->sums[brand] = 0;
}

static void transfer(hvp_ballot *ballot, hvp_brand_index from, hvp_brand_index to)
{
    if (from == to)
        return;
    add(ballot, (size_t)to, ballot->ranks[from], ballot->sums[from]);
    hvp_withdraw_brand(ballot, from);
}

void hvp_merge_brands(hvp_ballot *ballot)
{
    for (const merge *rule = merges; rule < merges + HVP_COUNT(merges); rule++) {
        unsigned rank = ballot->ranks[rule->first];
        if (rank >= (unsigned)rule->lowest && rank <= (unsigned)rule->highest &&
            ballot->ranks[rule->second]) {
            transfer(ballot, rule->first, rule->merged);
            transfer(ballot, rule->second, rule->merged);
        }
    }
}

unsigned hvp_brand_points(const hvp_ballot *ballot, hvp_brand_index brand)
{
    unsigned rank = ballot->ranks[brand];
    return 100 * rank + (unsigned)hvp_min(ballot->sums[brand] - rank, 99);
}

hvp_brand_index hvp_leading_brand(const hvp_ballot *ballot)
{
    hvp_brand_index leader = BRAND_UNKNOWN;
    for (hvp_brand_index brand = 0; brand < HVP_BRAND_COUNT; brand++)
        if (hvp_brand_points(ballot, brand) > hvp_brand_points(ballot, leader))
            leader = brand;
    return leader;
}
