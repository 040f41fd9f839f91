.PHONY: dist test-dist
dist: host images ## build/dist/: source, binaries, images, a Debian package and their checksums
	scripts/setup.sh dist
	scripts/make-dist.sh $(BUILD) $(VERSION)

test-dist: ## build a release in a copy of the source, then install and boot what it holds
	scripts/setup.sh test dist
	$(PYTEST) tests/shipping/slow
