/* Whole runs: how hvprobe leaves, and what it leaves behind. */
#include "firmware/fake/firmware.h"

TEST(a_plain_run_counts_down_and_changes_nothing)
{
    add_cpu(false);
    assert_int_equal(boot(""), RETURNED);
    assert_shown("continuing in 10 s");
    assert_shown("hvprobe: status=0\n");
    assert_true(fake_returned == EFI_ABORTED); /* success would open the firmware's setup */
    assert_in_range(fake_clock.now, SECONDS(10), SECONDS(11));
    assert_in_range(fake_clock.watchdog - fake_clock.now, SECONDS(299), SECONDS(300));
    assert_int_equal(stick->changes + fake_variables.writes, 0);
    assert_int_equal(fake_memory.blocks + fake_clock.open_events + stick->open_files, 0);
}

TEST(the_settings_on_the_stick_save_and_chain)
{
    add_cpu(true);
    put_text(stick, "EFI/BOOT/hvprobe.conf",
             "expect virtual\noutput out/r.json\nset-variable\nchain next.efi\nchain-args a=b\n"
             "then shutdown");
    put_text(stick, "next.efi", "MZ");
    assert_int_equal(boot(""), POWERED_OFF);
    assert_contains(text_of(stick, "out/r.json"), "\"verdict\": \"virtual\"");
    assert_bytes(variable_named("HvprobeVerdict"), "virtual");
    assert_string_equal(fake_loader.arguments, "a=b");
}
