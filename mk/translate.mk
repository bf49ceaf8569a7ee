# Translation beside Spot. TRANSLATE_SETS chooses among corpus, families and unsolved.

TRANSLATE_SETS ?= corpus families unsolved

.PHONY: bench-translate
bench: bench-translate

bench-translate: $(LTLFC) need-spot
	@scripts/need-packages.sh bench
	@$(PYTHON) tests/bench/translate_beside_spot.py $(LTLFC) $(SPOT_BIN) $(SHARED)/data/formulas \
	    $(TRANSLATE_SETS)
