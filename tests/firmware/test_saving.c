/* A save succeeds whole or leaves what was there, whatever fails and whenever the power goes. */
#include "firmware/fake/firmware.h"

#define SAVE        "--quiet --then return --capture c"
#define OLD_LISTING "c/ c/cpuid.txt c/machine.txt c/notes.txt c/pci.txt "
#define NEW_LISTING "c/ c/cpuid.txt c/machine.txt c/notes.txt "

static const char *const old_files[] = {"c/cpuid.txt", "c/machine.txt", "c/pci.txt"};

static void put_old_capture(void)
{
    add_cpu(true);
    for (size_t i = 0; i < HVP_COUNT(old_files); i++)
        put_text(stick, old_files[i], "old");
    put_text(stick, "c/notes.txt", "mine");
}

/* How many of the capture's files, with `suffix` added, are the old ones or else new ones. */
static size_t count_files(const char *suffix, bool old)
{
    size_t count = 0;
    for (size_t i = 0; i < HVP_COUNT(old_files); i++) {
        const char *text = text_of(stick, repeated(old_files[i], suffix, 1, ""));
        count += text && text[0] && same_text(text, "old") == old;
    }
    return count;
}

/* More than any save here makes, as each variant checks at this number. */
#define MANY_CHANGES 40

static void at_each_change(void (*variant)(const void *))
{
    put_old_capture();
    for (size_t change = 1; change <= MANY_CHANGES; change++)
        in_own_process(variant, &change);
}

static void fail_one_change(const void *change)
{
    stick->failing_change = *(const size_t *)change;
    boot(SAVE);
    assert_true(stick->changes < MANY_CHANGES);
    assert_int_equal(stick->open_files + fake_memory.blocks, 0);
    assert_string_equal(text_of(stick, "c/notes.txt"), "mine");
    if (fake_returned == EFI_SUCCESS) {
        assert_int_equal(count_files("", false), 2);
        assert_int_equal(count_files("", true), 0);
        return;
    }
    assert_true(fake_returned == EFI_UNSUPPORTED);
    assert_shown("cannot write c: ");
    assert_string_equal(listing_of(stick), OLD_LISTING);
    assert_int_equal(count_files("", true), 3);
}

TEST(a_failure_at_any_step_leaves_one_whole_capture)
{
    at_each_change(fail_one_change);
}

TEST(the_same_holds_on_firmware_that_cannot_rename)
{
    stick->cannot_rename = true;
    at_each_change(fail_one_change);
}

static void cut_the_power(const void *change)
{
    stick->power_cut_at_change = *(const size_t *)change;
    if (boot(SAVE) != POWER_CUT) {
        assert_string_equal(listing_of(stick), NEW_LISTING);
        return;
    }
    assert_true(stick->changes < MANY_CHANGES);
    assert_false(count_files("", true) && count_files("", false));
    bool old_is_whole = count_files("", true) + count_files(".hvprobe-old", true) >= 3;
    assert_true(old_is_whole || count_files("", false) == 2);
}

TEST(a_power_cut_at_any_step_neither_mixes_nor_loses)
{
    at_each_change(cut_the_power);
}

TEST(nor_does_it_on_firmware_that_cannot_rename)
{
    stick->cannot_rename = true;
    at_each_change(cut_the_power);
}

TEST(the_next_save_clears_up_after_a_power_cut)
{
    put_old_capture();
    put_text(stick, "c/cpuid.txt.hvprobe-new", repeated("", "stale ", 9000, ""));
    put_text(stick, "c/acpi.txt.hvprobe-new", "stale");
    put_text(stick, "c/smbios.bin.hvprobe-old", "stale");
    put_text(stick, "c/pci.txt.hvprobe-old", "stale");
    boot(SAVE);
    assert_string_equal(listing_of(stick), NEW_LISTING);
    assert_lacks(text_of(stick, "c/cpuid.txt"), "stale");
}

TEST(a_full_disk_keeps_the_old_capture)
{
    put_old_capture();
    stick->capacity = 100;
    boot(SAVE);
    assert_shown("cannot write c: the disk is full");
    assert_string_equal(listing_of(stick), OLD_LISTING);
}

TEST(a_folder_with_a_capture_files_name_stops_the_save_and_is_kept)
{
    put_old_capture();
    put_text(stick, "c/devicetree.dtb/inside", "mine");
    boot(SAVE);
    assert_shown("cannot write c: it is a folder");
    assert_int_equal(count_files("", true), 3);
    assert_lacks(listing_of(stick), "hvprobe-");
}

TEST(a_neighbour_that_looks_like_a_draft_is_not_touched)
{
    put_text(stick, "r.json.part", "mine");
    boot("--output r.json");
    assert_string_equal(listing_of(stick), "r.json r.json.part ");
    assert_string_equal(text_of(stick, "r.json.part"), "mine");
}

TEST(a_report_does_not_replace_part_of_a_capture)
{
    put_old_capture();
    boot("--output c/MACHINE.TXT");
    assert_shown("cannot write c/MACHINE.TXT: it is part of a capture");
    assert_shown("status=2");
    assert_int_equal(count_files("", true), 3);
}

TEST(nor_part_of_the_capture_of_the_same_run)
{
    boot("--output c/machine.txt --capture c");
    assert_shown("it is part of a capture");
    assert_contains(text_of(stick, "c/machine.txt"), "Fake Firmware");
}

TEST(an_earlier_report_is_replaced_whatever_its_name)
{
    put_text(stick, "machine.txt", "{}");
    boot("--output machine.txt");
    assert_contains(text_of(stick, "machine.txt"), "\"verdict\"");
}

TEST(a_name_with_no_room_for_the_suffix_is_refused)
{
    boot(repeated("--output ", "n", 250, ""));
    assert_shown("status=2");
    assert_string_equal(listing_of(stick), "");
}

TEST(a_dash_is_the_console)
{
    boot("--quiet --output - --then return");
    assert_true(hvp_matches(hvp_text(fake_console.text), "{\"schema\"*}\n"));
    assert_int_equal(stick->changes, 0);
}

static void run_out_of_memory(const void *allocation)
{
    fake_memory.failing_allocation = *(const size_t *)allocation;
    boot(SAVE);
    assert_true(fake_memory.allocations < MANY_CHANGES);
    assert_int_equal(stick->open_files + fake_memory.blocks, 0);
    assert_string_equal(listing_of(stick), count_files("", true) ? OLD_LISTING : NEW_LISTING);
    assert_int_equal(fake_returned == EFI_SUCCESS, !count_files("", true));
}

TEST(running_out_of_memory_anywhere_leaves_one_whole_capture)
{
    at_each_change(run_out_of_memory);
}
