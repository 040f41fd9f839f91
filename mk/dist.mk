.PHONY: dist static test-dist

# ALL_EFI and the like are not set yet where this file is read, so a second make builds them.
dist: ## build/dist/: source, binaries, images, a Debian package and their checksums
	scripts/setup.sh dist
	$(MAKE) $(INSTALLED) images windows static
	scripts/make-dist.sh $(BUILD) $(VERSION)

static: ## build/static/host/hvprobe, a Linux tool that needs no shared library
	scripts/setup.sh host dist
	$(MAKE) BUILD=$(BUILD)/static CC=musl-gcc LDFLAGS=-static $(BUILD)/static/host/hvprobe

test-dist: ## build a release in a copy of the source, then install and boot what it holds
	scripts/setup.sh test dist windows lintian run-riscv64
	$(PYTEST) tests/shipping/slow/test_release.py
