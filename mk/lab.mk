# Tests that need more than firmware: a Linux kernel, shim, and hypervisors other than QEMU.
.PHONY: lab test-hypervisors

test-programs: lab

lab:
	scripts/fetch-lab.sh kernel shim

test-hypervisors: ## boot the .efi on KVM, Xen, Bochs, AAVMF, U-Boot and 32-bit OVMF; ROWS=WORD picks some
	scripts/setup.sh test hypervisors
	$(MAKE) host $(ALL_EFI)
	$(PYTEST) tests/hypervisors $(if $(ROWS),-k '$(ROWS)')
