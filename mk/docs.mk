# The tables in docs/, and the figures that need a labelled set of captures.
.PHONY: docs check-corpus

docs: host ## regenerate the tables in docs/; CORPUS=DIR also recounts the techniques
ifdef CORPUS
	$(PYTHON) scripts/count-techniques.py "$(CORPUS)" >$(BUILD)/technique-counts.tsv
	cp $(BUILD)/technique-counts.tsv docs/
endif
	$(PYTHON) scripts/generate-docs.py

check-corpus: host ## judge the labelled set CORPUS=DIR; fails on any wrong answer
	$(if $(CORPUS),,$(error give CORPUS=DIR, a folder with labels.tsv and cases/))
	scripts/setup.sh corpus
	$(PYTHON) scripts/score.py "$(CORPUS)"
	$(PYTHON) scripts/count-techniques.py "$(CORPUS)" >/dev/null
	$(PYTHON) scripts/check-dmidecode.py "$(CORPUS)"
