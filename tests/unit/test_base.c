/* The byte view, text, Unicode and the small printf. */
#include "base/unicode.h"
#include "unit/support/unit.h"

TEST(readers_know_both_byte_orders_at_any_alignment)
{
    hvp_bytes bytes = BYTES("\x00\x81\x82\x83\x84\x85\x86\x87\x88");
    assert_int_equal(hvp_le16(bytes, 1), 0x8281);
    assert_int_equal(hvp_be16(bytes, 1), 0x8182);
    assert_int_equal(hvp_le32(bytes, 1), 0x84838281);
    assert_int_equal(hvp_be32(bytes, 1), 0x81828384);
    assert_int_equal(hvp_le64(bytes, 1), 0x8887868584838281);
    assert_int_equal(hvp_le32(bytes, 8), 0x88);
    assert_int_equal(hvp_le64(bytes, 9), 0);
}

TEST(a_slice_is_whole_or_empty)
{
    hvp_bytes bytes = BYTES("abcd");
    assert_bytes(hvp_slice(bytes, 1, 3), "bcd");
    assert_int_equal(hvp_slice(bytes, 1, 4).size, 0);
    assert_int_equal(hvp_slice(bytes, 2, SIZE_MAX).size, 0);
    assert_int_equal(hvp_slice(bytes, SIZE_MAX, 2).size, 0);
    assert_int_equal(hvp_skip(bytes, 5).size, 0);
}

TEST(patterns_match_whole_texts_in_their_letter_case)
{
    assert_true(hvp_matches(BYTES("QM00013"), "QM#####"));
    assert_false(hvp_matches(BYTES("QM0001a"), "QM#####"));
    assert_true(hvp_matches(BYTES("aF"), "%%"));
    assert_true(hvp_matches(BYTES("a.me.metal"), "*.metal*"));
    assert_false(hvp_matches(BYTES("PXEN"), "XEN*"));
    assert_false(hvp_matches(BYTES("xen"), "Xen"));
    assert_false(hvp_matches(BYTES("Xen\0"), "Xen"));
    assert_false(hvp_is_id(BYTES("vmid\0x"), "vmid"));
}

TEST(numbers_must_be_whole_and_fit)
{
    uint32_t decimal = 0;
    uint64_t hex = 0;
    assert_true(hvp_parse_decimal(BYTES("4294967295"), &decimal));
    assert_int_equal(decimal, UINT32_MAX);
    assert_false(hvp_parse_decimal(BYTES("4294967296"), &decimal));
    assert_false(hvp_parse_decimal(BYTES("-1"), &decimal));
    assert_false(hvp_parse_decimal(BYTES(""), &decimal));
    assert_true(hvp_parse_hex(BYTES("0XFFFFfe0000001000"), &hex));
    assert_int_equal(hex, 0xFFFFFE0000001000);
    assert_false(hvp_parse_hex(BYTES("10000000000000000"), &hex));
    assert_false(hvp_parse_hex(BYTES("0x"), &hex));
}

TEST(print_formats_as_printf_does)
{
    hvp_print(to_output(), "%u %zu %04x %X %llx [%5s|%-5s|%.*s] %c%%", 4294967295U, (size_t)7, 0xAB,
              0xAB, 0xFFFFFE0000001000ULL, "a", "b", 2, "cde", 'f');
    assert_string_equal(output, "4294967295 7 00ab AB fffffe0000001000 [    a|b    |cd] f%");
}

TEST(print_lets_no_control_byte_through)
{
    hvp_print(to_output(), "%s\n", "a\x1B[2J\r\n\xFF");
    assert_string_equal(output, "a?[2J???\n");
}

TEST(format_cuts_short_and_says_so)
{
    char *text = allocate(4);
    assert_true(hvp_format(text, 4, "%s", "abc"));
    assert_false(hvp_format(text, 4, "%s%u", "abcd", 12));
    assert_string_equal(text, "abc");
}

TEST(a_full_list_of_warnings_says_so)
{
    for (unsigned i = 0; i < HVP_MAX_WARNINGS + 3; i++)
        hvp_warn(&facts.warnings, "number %u", i);
    assert_int_equal(judge()->warnings.count, HVP_MAX_WARNINGS);
    assert_string_equal(result.warnings.text[0], "number 0");
    assert_contains(result.warnings.text[HVP_MAX_WARNINGS - 1], "left out");
}

TEST(invalid_utf8_gives_the_replacement_and_costs_one_byte)
{
    static const char *const invalid[] = {"\x80",         "\xC0\xAF",         "\xE2\x80",
                                          "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF\x80\x80\x80"};
    for (size_t i = 0; i < HVP_COUNT(invalid); i++) {
        hvp_bytes text = exact(hvp_text(invalid[i]));
        assert_int_equal(hvp_take_character(&text), 0xFFFD);
        assert_bytes(text, invalid[i] + 1);
    }
}

TEST(utf16_becomes_utf8)
{
    hvp_write_utf16(to_output(), BYTES("A\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE\x3D\xD8Z\0!"), false);
    assert_string_equal(output, "A\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xEF\xBF\xBDZ");
}

TEST(print_writes_signed_and_64_bit_numbers_in_decimal)
{
    hvp_print(to_output(), "%d %i %4d %04d %ld %lld %zd|%llu %lu|%*s|", 26, -1, -26, -26, -70000L,
              (long long)INT64_MIN, (ptrdiff_t)-5, (unsigned long long)UINT64_MAX, 70000UL, 3, "a");
    assert_string_equal(output, "26 -1  -26 -026 -70000 -9223372036854775808 -5|"
                                "18446744073709551615 70000|  a|");
}

TEST(print_shows_a_format_that_it_lacks)
{
    hvp_print(to_output(), "%o", 8U);
    assert_string_equal(output, "(unsupported format)");
}

TEST(a_byte_order_mark_starts_the_line_of_an_appended_file)
{
    hvp_bytes text = BYTES("a\n\xEF\xBB\xBFone\xEF\xBB\xBFtwo");
    assert_bytes(hvp_take_line(&text), "a");
    assert_bytes(hvp_take_line(&text), "one");
    assert_bytes(hvp_take_line(&text), "two");
}
