# The paths travel in the environment, so that no space or quote in them meets a shell.
PREFIX ?= /usr/local
export PREFIX DESTDIR

INSTALLED := host runner $(ALL_EFI) $(ALL_EFI_LIBRARIES) gnu-efi-library
test-programs: $(INSTALLED)

.PHONY: install uninstall
install: $(INSTALLED) ## the tool, runner, library and .efi files, under DESTDIR and PREFIX
	scripts/install.sh install $(BUILD) $(VERSION)

uninstall: ## remove what install put there
	scripts/install.sh uninstall $(BUILD) $(VERSION)
