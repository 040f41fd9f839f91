# Tests and lint. Debian's pytest is for Debian's Python, whatever else is first on the PATH.
PYTHON ?= /usr/bin/python3
export PYTHON
PYTEST := $(PYTHON) -m pytest -q -p no:cacheprovider
# One more than the cores, since boots spend part of their time waiting.
TEST_JOBS ?= $(shell echo $$(($$(nproc) + 1)))

# These have targets of their own.
SLOW_TESTS := hypervisors netboot shipping/slow windows

.PHONY: test test-programs lint

# Other files of this folder add what their tests need as further prerequisites.
test-programs: host $(ALL_EFI) $(ALL_EFI_LIBRARIES) $(BUILD)/x64/tests/efi/installer.efi

test: ## unit, property, command-line and boot tests; TESTS=PATH picks some
	scripts/setup.sh test
	$(MAKE) test-programs
	$(PYTEST) -n $(TEST_JOBS) --dist loadgroup $(or $(TESTS),tests $(SLOW_TESTS:%=--ignore tests/%))

lint: ## clang-format, clang-tidy, shellcheck, flake8 and mypy
	scripts/setup.sh lint
	scripts/lint.sh
