# Differentiable layers and their Python packages.

.PHONY: test-python bench-layer generated-layer

# Python cannot load a library that was built with sanitizers, so these go without.
test-python: $(LTLFC) need-torch-extras
	@scripts/need-packages.sh fashion
	LTLFC=$(abspath $(LTLFC)) CFLAGS= $(TORCH_PYTHON) -B -m unittest discover -s tests/python

bench: bench-layer
bench-layer: $(LTLFC) need-torch-extras
	@$(TORCH_PYTHON) -B tests/bench/layer.py $(LTLFC)
	@$(PYTHON) -B tests/bench/layer_paths.py $(LTLFC)

generated: generated-layer
generated-layer: $(LTLFC)
	$(LTLFC) emit examples/pytorch/handshake.ltlf --target layer -o $(GENERATED)/layer

lint-headers: $(BUILD)/lint/include/handshake.h
$(BUILD)/lint/include/handshake.h: $(LTLFC) examples/pytorch/handshake.ltlf
	@$(LTLFC) emit examples/pytorch/handshake.ltlf --target layer -o $(@D)

lint-headers: $(BUILD)/lint/include/subject.h
$(BUILD)/lint/include/subject.h: $(LTLFC)
	@$(LTLFC) emit -f 'a U b' --exclusive --target layer --name subject -o $(@D)
