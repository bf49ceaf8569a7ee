# `ltlfc check` on recorded runs, beside only reading them and beside Reelay.

REELAY_PYTHON ?= $(PEERS)/reelay-python/bin/python

.PHONY: bench-signals

bench: bench-signals

$(BUILD)/tests/bench/read_csv: $(BUILD)/tests/bench/read_csv.o
	@$(LINK) $^ -lcsv -o $@

bench-signals: $(LTLFC) $(BUILD)/tests/bench/read_csv
	@scripts/need-packages.sh bench
	@$(REELAY_PYTHON) -c 'import reelay' 2>/dev/null || { $(PYTHON) -m venv $(PEERS)/reelay-python && \
	    $(REELAY_PYTHON) -m pip install --quiet --disable-pip-version-check reelay==25.0.0; }
	@$(REELAY_PYTHON) -B tests/bench/check_signals.py $^
