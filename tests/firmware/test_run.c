/* Whole runs: how hvprobe leaves, and what it leaves behind. */
#include "../../efi/app/read_options.h"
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

TEST(a_script_gets_no_pause_and_no_watchdog)
{
    start_from_application("\\shell.efi");
    press_keys("c");
    assert_int_equal(boot(""), RETURNED);
    assert_true(fake_returned == EFI_SUCCESS);
    assert_true(fake_clock.now < SECONDS(1));
    assert_int_equal(fake_clock.watchdog, 0);
}

TEST(a_section_decides_the_pause_the_loader_and_the_way_out)
{
    add_cpu(true);
    put_text(stick, "EFI/BOOT/hvprobe.conf",
             "include %{verdict}.conf\ninclude absent.conf\n[physical]\nchain wrong.efi\n"
             "[otherwise]\npause 3\nchain %{arch}.efi\nthen shutdown");
    put_text(stick, "EFI/BOOT/virtual.conf", "chain-args brand=%{brand}");
    put_text(stick, "x64.efi", "MZ");
    assert_int_equal(boot(""), POWERED_OFF);
    assert_shown("continuing in 3 s");
    assert_string_equal(fake_loader.arguments, "brand=unknown");
}

TEST(a_wrong_include_delivers_and_chains_nothing)
{
    put_text(stick, "more.conf", "expcet physical");
    put_text(stick, "next.efi", "MZ");
    boot("--include /more.conf --output r.json --set-variable --chain next.efi --then reboot");
    assert_shown("more.conf line 1");
    assert_shown("status=2");
    assert_int_equal(stick->changes + fake_variables.writes + fake_loader.starts, 0);
}

TEST(a_section_can_store_the_hostname)
{
    put_text(stick, "EFI/BOOT/hvprobe.conf", "[otherwise]\nset-hostname node7");
    boot("");
    assert_bytes(variable_named("HvprobeHostname"), "node7");
}

TEST(a_dry_run_shows_the_plan_and_does_none_of_it)
{
    put_text(stick, "next.efi", "MZ");
    assert_int_equal(boot("--dry-run --set-hostname a --set-variable --output r.json --capture c "
                          "--chain next.efi --then reboot"),
                     RETURNED);
    assert_shown("\nchain next.efi\n");
    assert_shown("status=0");
    assert_int_equal(stick->changes + fake_variables.writes + fake_loader.starts, 0);
}

TEST(an_option_that_is_given_twice_draws_a_warning)
{
    put_text(stick, "EFI/BOOT/hvprobe.conf", "output a.json\noutput b.json");
    boot("");
    assert_shown("hvprobe: warning: hvprobe.conf line 2");
    assert_contains(listing_of(stick), " b.json ");
}

TEST(a_card_is_started_for_the_mac_placeholder_in_any_case)
{
    boot("--include machines/%{MAC}.conf");
    assert_int_equal(macs_needed(), NEEDS_A_MAC);
}
