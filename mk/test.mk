# Tests and lint. Debian's pytest is for Debian's Python, whatever else is first on the PATH.
PYTHON ?= /usr/bin/python3
export PYTHON
PYTEST := $(PYTHON) -m pytest -q -p no:cacheprovider
# One more than the cores, since boots spend part of their time waiting.
TEST_JOBS ?= $(shell echo $$(($$(nproc) + 1)))

.PHONY: test test-programs lint

# Other files of this folder add what their tests need as further prerequisites.
test-programs: host $(ALL_EFI) $(BUILD)/x64/tests/efi/installer.efi

test: ## unit, property, command-line and boot tests; TESTS=PATH picks some
	scripts/setup.sh test
	$(MAKE) test-programs
	$(PYTEST) -n $(TEST_JOBS) --dist loadgroup $(or $(TESTS),tests --ignore tests/hypervisors --ignore tests/shipping/slow)

lint: ## clang-format, clang-tidy, shellcheck, flake8 and mypy
	scripts/setup.sh lint
	scripts/lint.sh
