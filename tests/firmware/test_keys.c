/* Only a person's key is a key. */
#include "firmware/fake/firmware.h"

#define UNATTENDED "--pause 20 --chain next.efi"

static const char *const noises[] = {
    "\r\nPassword: ",
    "\x1b[24;80R",
    "\r\nFedora Linux 40",
    "\r\n",
    "pp",
    " p",
    "+++",
    "\x1b[?1;2c",
    "\x1bP1$r0m\x1b\\",
    "\xff\xfe",
    "ATZ\r",
};
static const unsigned baud_rates[] = {50, 110, 300, 1200, 9600, 115200};

typedef struct burst {
    const char *text;
    uint64_t start, gap;
} burst;

static void for_each_burst(void (*variant)(const void *), uint64_t start)
{
    put_text(stick, "next.efi", "MZ");
    for (size_t i = 0; i < HVP_COUNT(noises); i++)
        for (size_t j = 0; j < HVP_COUNT(baud_rates); j++)
            in_own_process(variant, &(burst){noises[i], start, SECONDS(10) / baud_rates[j]});
}

static void assert_unattended_boot(void)
{
    assert_int_equal(boot(UNATTENDED), RETURNED);
    assert_not_shown("Power off");
    assert_int_equal(fake_loader.starts, 1);
    assert_in_range(fake_clock.now, SECONDS(20), SECONDS(29));
}

static void boot_through(const void *subject)
{
    const burst *noise = subject;
    send_text(noise->start, noise->gap, noise->text);
    assert_unattended_boot();
}

TEST(a_burst_that_spans_two_seconds_of_the_countdown_is_ignored)
{
    for_each_burst(boot_through, MILLISECONDS(2990));
}

TEST(a_burst_that_began_before_the_countdown_is_ignored)
{
    for_each_burst(boot_through, 0);
}

static void wait_in_the_menu_through(const void *subject)
{
    const burst *noise = subject;
    send_text(noise->start, noise->gap, noise->text);
    send_text(SECONDS(30), 0, "c");
    assert_int_equal(boot("--then menu"), RETURNED);
    assert_in_range(fake_clock.now, SECONDS(30), SECONDS(31));
    assert_int_equal(fake_variables.writes + stick->changes, 0);
}

TEST(a_burst_chooses_nothing_in_the_menu)
{
    for_each_burst(wait_in_the_menu_through, SECONDS(3));
}

TEST(endless_text_does_not_hold_up_the_boot)
{
    put_text(stick, "next.efi", "MZ");
    send_text(SECONDS(1), MILLISECONDS(33), repeated("", "reboot or power off ", 200, ""));
    assert_unattended_boot();
}

TEST(a_translated_escape_sequence_or_a_stray_control_byte_is_no_key)
{
    put_text(stick, "next.efi", "MZ");
    send_key(SECONDS(2), (EFI_INPUT_KEY){.ScanCode = SCAN_HOME});
    send_key(SECONDS(4), (EFI_INPUT_KEY){0}); /* a line break */
    send_text(SECONDS(6), SECONDS(2), "\x1b\x11\xff\n");
    assert_unattended_boot();
}

static EFI_STATUS EFIAPI deliver_no_key(SIMPLE_INPUT_INTERFACE *self, EFI_INPUT_KEY *key)
{
    (void)self, (void)key;
    return EFI_NOT_READY;
}

TEST(a_keyboard_that_signals_without_end_does_not_hold_up_the_boot)
{
    put_text(stick, "next.efi", "MZ");
    send_text(0, 0, "x");
    fake_system.ConIn->ReadKeyStroke = deliver_no_key;
    assert_unattended_boot();
}

TEST(a_machine_without_a_keyboard_counts_down)
{
    put_text(stick, "next.efi", "MZ");
    fake_system.ConIn = NULL;
    assert_unattended_boot();
}

TEST(a_person_is_heard_after_noise)
{
    send_text(SECONDS(1), MILLISECONDS(1), "\r\nlogin: ");
    press_keys("\rP");
    assert_int_equal(boot(UNATTENDED), POWERED_OFF);
    assert_int_equal(fake_loader.starts, 0);
}

TEST(a_key_at_the_very_end_of_the_countdown_counts)
{
    send_text(MILLISECONDS(990), 0, " ");
    press_keys("r");
    assert_int_equal(boot("--pause 1"), REBOOTED);
}

TEST(a_key_that_was_meant_for_the_firmware_is_dropped)
{
    put_text(stick, "next.efi", "MZ");
    send_text(0, 0, "\r");
    assert_unattended_boot();
}

TEST(a_menu_that_a_stray_byte_opened_gives_up_however_many_follow)
{
    put_text(stick, "next.efi", "MZ");
    send_text(SECONDS(2), SECONDS(600), "xxxxxxxxxx");
    assert_int_equal(boot(UNATTENDED), RETURNED);
    assert_int_equal(fake_loader.starts, 1);
    assert_in_range(fake_clock.now, SECONDS(1800), SECONDS(1810));
}

TEST(a_menu_that_was_asked_for_waits)
{
    assert_int_equal(boot("--then menu"), WAITED_FOR_EVER);
}
