# Monitors: their benchmark, their checked-in samples, and the headers that their examples include.

.PHONY: bench-monitor generated-monitor

bench: bench-monitor
generated: generated-monitor
lint-headers: $(BUILD)/lint/include/door.h $(BUILD)/lint/include/session.h \
              $(BUILD)/lint/include/pump.h

bench-monitor: $(LTLFC)
	@$(PYTHON) tests/bench/bench_monitor.py $(LTLFC)

generated-monitor: $(LTLFC)
	$(LTLFC) emit examples/firmware/door.ltlf --target monitor -o $(GENERATED)/monitor
	$(LTLFC) emit examples/cmake/session.ltlf --target monitor --style table --header-only \
	    -o $(GENERATED)/monitor-table
	$(LTLFC) emit examples/stream/ticket.decl --target monitor --style table --failures none \
	    -o $(GENERATED)/monitor-sliced
	$(LTLFC) emit examples/pump/pump.ltlf --target monitor -o $(GENERATED)/monitor-timed

$(BUILD)/lint/include/pump.h: examples/pump/pump.ltlf | $(LTLFC)
	$(LTLFC) emit $< --target monitor -o $(@D)

$(BUILD)/lint/include/door.h: examples/firmware/door.ltlf | $(LTLFC)
	$(LTLFC) emit $< --target monitor -o $(@D)

$(BUILD)/lint/include/session.h: examples/cmake/session.ltlf | $(LTLFC)
	$(LTLFC) emit $< --target monitor -o $(@D)

.PHONY: bench-timescales
bench: bench-timescales

bench-timescales: $(LTLFC)
	@scripts/need-packages.sh timescales
	@PYTHON=$(PYTHON) scripts/get-reelay.sh $(PEERS)/reelay
	@$(PYTHON) -B tests/bench/timescales.py $(LTLFC) $(PEERS)/reelay/include $(BUILD)/timescales
