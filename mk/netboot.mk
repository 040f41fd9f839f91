# Boots against real dnsmasq and nginx. Each test makes a network namespace of its own, which takes
# root, or else a user namespace in which the tests are root.
AS_ROOT := $(if $(filter 0,$(shell id -u)),,unshare --map-root-user --net)

.PHONY: test-netboot

test-netboot: ## boot by PXE, HTTP, HTTPS, iPXE and GRUB from real servers; TESTS=PATH picks some
	scripts/setup.sh test netboot
	$(MAKE) test-programs $(BUILD)/aa64/tests/efi/installer.efi
	scripts/fetch-lab.sh ipxe grub menus
	$(AS_ROOT) $(PYTEST) -n $(TEST_JOBS) $(or $(TESTS),tests/netboot)
