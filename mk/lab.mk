# Tests that need more than firmware: a Linux kernel, shim, and hypervisors other than QEMU.
.PHONY: lab test-hypervisors

test-programs: lab

lab:
	scripts/fetch-lab.sh kernel shim ipxe

# The loader that disguises a machine and then starts hvprobe.efi on it.
DISGUISE_LOADERS := $(BUILD)/x64/tests/efi/disguise/main.efi $(BUILD)/ia32/tests/efi/disguise/main.efi
$(DISGUISE_LOADERS): $(BUILD)/%/tests/efi/disguise/main.efi: $(BUILD)/%/obj/tests/efi/loader.o \
    $(BUILD)/%/obj/tests/efi/disguise/names.o $(BUILD)/%/obj/tests/efi/disguise/protection.o

test-hypervisors: ## boot the .efi on KVM, Xen, Bochs, AAVMF, U-Boot and 32-bit OVMF; ROWS=WORD picks some
	scripts/setup.sh test hypervisors
	$(MAKE) host $(ALL_EFI) $(DISGUISE_LOADERS)
	$(PYTEST) tests/hypervisors $(if $(ROWS),-k '$(ROWS)')
