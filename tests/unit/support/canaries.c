/* Cases that must fail: test_unit.py uses them to show that each runtime reports a failure. */
#include "unit/support/unit.h"

TEST(false_is_not_true)
{
    assert_true(facts.cpuid_count);
}

TEST(true_is_not_false)
{
    assert_false(!facts.cpuid_count);
}

TEST(numbers_differ_in_their_upper_half)
{
    assert_int_equal(UINT64_C(0x100000001), 1);
}

TEST(strings_differ)
{
    assert_string_equal("virtual", "virtual machine");
}

TEST(part_is_missing)
{
    assert_contains("virtual", "physical");
}

TEST(part_is_there)
{
    assert_lacks("virtual", "tua");
}

TEST(core_reads_past_the_end)
{
    hvp_sum(hvp_view(allocate(3), 4));
}

TEST(core_reads_an_invalid_bool)
{
    *(uint8_t *)&facts.idt_base.known = 2;
    judge();
}
