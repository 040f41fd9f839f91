/* Reading the files of a capture as people bring them, the wrong files, and the limits. */
#include "unit/support/replaying.h"

#define LEAF_1(ecx) "0x00000001 0x00: eax=0x000906ea ebx=0x00000000 ecx=" ecx " edx=0xbfebfbff"
#define WAET_TEXT                                                                                  \
    "WAET @ 0x000000007FFE1000\n"                                                                  \
    "    0000: 57 41 45 54 28 00 00 00 01 39 42 4F 43 48 53 20  WAET(....9BOCHS \n"                \
    "    0010: 42 58 50 43 20 20 20 20 01 00 00 00 42 58 50 43  BXPC    ....BXPC\r\n"              \
    "\t0020: 01 00 00 00 02 00 00 00                          ........"

#define assert_refused(name, file, part) assert_contains(replay_file(name, file), part)

TEST(a_blank_file_is_no_fault_and_no_fact)
{
    static const char *const names[] = {"cpuid.txt", "acpi.txt", "pci.txt", "machine.txt"};
    for (size_t i = 0; i < HVP_COUNT(names); i++) {
        assert_read(names[i], BYTES(" \r\n\n"));
        assert_answer("unknown unknown");
    }
}

TEST(a_wrong_file_is_refused_with_its_line_and_the_cure)
{
    hvp_bytes wrong = BYTES("\nbash: command not found\n");
    assert_refused("cpuid.txt", wrong, "2: \"bash: command not found\" is not what `cpuid -r -1`");
    assert_refused("acpi.txt", wrong, "2: \"bash: command not found\" is not what `acpidump`");
    assert_refused("pci.txt", wrong, "2: \"bash: command not found\" is not what `lspci -n -mm`");
    assert_refused("machine.txt", wrong, "2: expected key=value");
    assert_refused("devicetree.dtb", BYTES("/dts-v1/;"), "dtc -O dtb");
    assert_refused("smbios.bin", BYTES("# dmidecode 3.4\n"), "text, not a binary dump");
    assert_refused("smbios.bin", zeros(64), "dmidecode --dump-bin");
}

TEST(of_several_cpus_the_first_is_read)
{
    assert_read("cpuid.txt",
                BYTES("$ cpuid -r\r\nCPU 0:\r\n  " LEAF_1(
                    "0X8000ABCD") "\r\n\r\n"
                                  "CPU 1:\r\n" LEAF_1("0x00000000") "\r\n0x0 cut short"));
    assert_int_equal(facts.cpuid[0].ecx, 0x8000ABCD);
}

TEST(a_leaf_that_is_not_listed_is_unavailable_and_not_zero)
{
    assert_read("cpuid.txt",
                BYTES("0x40000000: eax=0x40000001 ebx=0x4b4d564b ecx=0x564b4d56 edx=0x0000004d\n"
                      "0x1 0x01: eax=0x00000000 ebx=0x00000000 ecx=0x80000000 edx=0x00000000"));
    assert_unavailable("hypervisor-bit");
    assert_answer("virtual kvm");
}

TEST(a_register_that_is_cut_short_is_refused)
{
    assert_refused("cpuid.txt", BYTES("CPU:\n" LEAF_1("0x8000")), "2: expected a leaf");
    assert_refused("cpuid.txt", hvp_text(repeated("", LEAF_1("0x00000000") "\n", 1025, "")),
                   "1025: too many leaves");
}

static hvp_bytes dump_of(hvp_bytes table, uint32_t address, size_t entry_size)
{
    hvp_bytes entry = zeros(entry_size);
    poke_text(entry, 0, "_SM3_\1\x18\3");
    poke(entry, 12, table.size, 4);
    poke(entry, 16, address, 4);
    return joined(entry, table);
}

TEST(smbios_may_be_a_dump_or_the_two_files_of_sysfs_joined)
{
    add_system("QEMU", "PC", "1");
    hvp_bytes table = facts.smbios;
    assert_read("smbios.bin", dump_of(table, 32, 32));
    assert_answer("virtual qemu");
    assert_read("smbios.bin", dump_of(table, 0x7F9AB000, 24));
    assert_answer("virtual qemu");
    assert_refused("smbios.bin", dump_of(BYTES(""), 32, 32), "no table");
}

TEST(acpi_may_have_a_prompt_above_it_and_mixed_line_ends)
{
    assert_read("acpi.txt",
                BYTES("root@n1:~# acpidump\nFirmware Warning (ACPI): a @ b\n" WAET_TEXT));
    assert_int_equal(facts.acpi_count, 1);
    assert_int_equal(facts.acpi[0].address, 0x7FFE1000);
    assert_detected("waet", "WAET");
    assert_no_warning();
}

TEST(acpi_offsets_may_wrap_at_64_kib)
{
    enum {
        ROWS = 4100,
        ROW_SIZE = 54
    };
    hvp_bytes rows = zeros((size_t)ROWS * ROW_SIZE);
    const char *pairs = repeated("", " ab", 16, "");
    for (size_t i = 0; i < ROWS; i++) {
        hvp_print(to_output(), "%04zx:%s\n", i * 16 % 0x10000, pairs);
        poke_text(rows, i * ROW_SIZE, output);
    }
    assert_read("acpi.txt", joined(BYTES("DSDT @ 0x0\n"), rows));
    assert_int_equal(facts.acpi[0].bytes.size, ROWS * 16);
    assert_true(hvp_all(facts.acpi[0].bytes, 0xAB));
}

TEST(acpi_with_a_lost_or_garbled_line_is_refused)
{
    assert_refused("acpi.txt", BYTES("    0000: 57 41\n"), "1: bytes come before");
    assert_refused("acpi.txt", BYTES(WAET_TEXT "\n    0040: 00\n"), "5: expected offset 0028");
    assert_refused("acpi.txt", BYTES(WAET_TEXT "\n    0028: 00 0G 00\n"), "5: expected pairs");
    assert_refused("acpi.txt", BYTES(WAET_TEXT "\n    0028: 00 0"), "5: expected pairs");
}

TEST(every_form_of_lspci_with_numbers_gives_the_same_function)
{
    static const char *const forms[] = {
        "00:1f.2 \"0106\" \"8086\" \"2922\" -r02 -p01 \"1af4\" \"1100\"",
        "lspci: Unable to load libkmod\r\n0000:00:1F.2 \"0106\" \"8086\" \"2922\" -r02 \"1AF4\" "
        "\"1100\"\r\n",
        "00:1f.2 \"SATA [0106]\" \"Intel [8086]\" \"6 \\\"port\\\" [AHCI] [2922]\" -r02 "
        "\"Red Hat, Inc. [1af4]\" \"QEMU [1100]\"",
        "00:1f.2 0106: 8086:2922 (rev 02)\n\tSubsystem: 1af4:1100\n",
        "00:1f.2 SATA [0106]: Intel [AHCI] [8086:2922] (rev 02)\n\tSubsystem: QEMU [1af4:1100]",
    };
    for (size_t i = 0; i < HVP_COUNT(forms); i++) {
        assert_read("pci.txt", exact(hvp_text(forms[i])));
        assert_int_equal(facts.pci_count, 1);
        assert_true(facts.pci->class_code == 0x0106 && facts.pci->revision == 2);
        assert_true(facts.pci->vendor_id == 0x8086 && facts.pci->device_id == 0x2922);
        assert_detected("pci-subsystem", "00:1f.2 has subsystem 1af4:1100");
    }
}

TEST(lspci_without_numbers_is_refused)
{
    assert_refused("pci.txt", BYTES("00:00.0 Host bridge: Intel 440FX"), "1: expected numeric ids");
    assert_refused("pci.txt", BYTES("00:00.0 \"Host bridge\" \"Intel\" \"440FX\""), "numeric ids");
    assert_refused("pci.txt", BYTES("00:00.0 \"0600\" \"8086\""), "numeric ids");
    assert_refused("pci.txt", BYTES("00:00.0 \"0600\" \"8086\" \"12\\"), "numeric ids");
}

TEST(machine_txt_takes_spaces_quotes_repeats_and_unknown_keys)
{
    assert_read("machine.txt", BYTES("$ cat\nIDT_BASE = E87B3018\r\nhostname=\"" RUNNER_NAME "\"\n"
                                     "firmware_vendor='EDK II'\nmac=52:54:00:12:34:56\n"
                                     "mac=02-00-00-00-00-AB\nlater_key=1\n# mac=junk"));
    assert_detected("system-registers", "0xe87b3018");
    assert_detected("azure", RUNNER_NAME);
    assert_string_equal(facts.firmware_vendor, "EDK II");
    assert_int_equal(facts.mac_count, 2);
}

TEST(a_bad_value_in_machine_txt_is_named)
{
    assert_refused("machine.txt", BYTES("\nidt_base=high"), "2: idt_base must be a hex number");
    assert_refused("machine.txt", BYTES("mac=52:54"), "1: mac must be");
    assert_refused("machine.txt", BYTES("smccc_uid=1 2 3 4"), "1: smccc_uid must be");
    assert_read("machine.txt", BYTES("hostname=My Mac"));
    assert_warning("\"My Mac\" is not a hostname");
}

TEST(smbios_may_have_4_mib)
{
    assert_read("smbios.bin", dump_of(zeros(4 << 20), 32, 32));
    assert_refused("smbios.bin", dump_of(zeros((4 << 20) + 1), 32, 32), "limit 4 MiB");
}

TEST(a_device_tree_may_have_16_mib)
{
    hvp_bytes tree = zeros((16 << 20) + 1);
    poke_be32(tree, 0, 0xD00DFEED);
    poke_be32(tree, 4, 16 << 20);
    assert_read("devicetree.dtb", hvp_head(tree, 16 << 20));
    assert_refused("devicetree.dtb", tree, "limit 16 MiB");
}

TEST(there_may_be_1024_acpi_tables_beside_the_rsdp)
{
    const char *rsdp = "RSDP @ 0x0\n 0000: 52 53 44 20 50 54 52 20\n";
    const char *table = "SSDT @ 0x0\n 0000: 53\n";
    assert_read("acpi.txt", hvp_text(repeated(rsdp, table, 1024, "")));
    assert_refused("acpi.txt", hvp_text(repeated(rsdp, table, 1025, "")), "limit 1,024");
    assert_refused("acpi.txt", hvp_text(repeated("", table, 1025, "")), "limit 1,024");
}

TEST(there_may_be_16384_pci_functions)
{
    const char *function = "00:00.0 0600: 8086:1237\n";
    assert_read("pci.txt", hvp_text(repeated("", function, 16384, "")));
    assert_refused("pci.txt", hvp_text(repeated("", function, 16385, "")), "16385: there are too");
    assert_contains(output, "limit 16,384");
}
