# `ltlfc check` beside the cost of only reading the log. Without this file a synthetic log stands in.
BPIC_LOG ?= $(SHARED)/data/declare/logs/bpic2012.xes.gz

.PHONY: bench-check bench-growth

bench: bench-check bench-growth

$(BUILD)/tests/bench/parse_xes: $(BUILD)/tests/bench/parse_xes.o
	@$(LINK) $^ $(call package_libs,expat zlib) -o $@

bench-check: $(LTLFC) $(BUILD)/tests/bench/parse_xes
	@scripts/need-packages.sh bench
	@$(PYTHON) tests/bench/check_log.py $^ $(BPIC_LOG)

# Jobs whose cost could grow faster than they do, at one and ten times the size.
bench-growth: $(LTLFC)
	@scripts/need-packages.sh bench
	@$(PYTHON) tests/bench/growth.py $(LTLFC)
