# Training speed beside PyTorch, peak memory, and growth with the number of sequences.

.PHONY: bench-train generated-trainer

bench: bench-train

bench-train: $(LTLFC) need-torch
	@test -d $(MNIST) || { echo 'No MNIST in $(MNIST): run make mnist, or set MNIST.' >&2; exit 2; }
	@$(PYTHON) tests/bench/train.py $(LTLFC) $(TORCH_PYTHON) $(MNIST)

# The files that differ from spec to spec, without the runtime, the sweep and export-c's templates.
SAMPLE_TRAINER := $(BUILD)/response-sources
generated: generated-trainer
generated-trainer: $(LTLFC)
	$(LTLFC) emit examples/response/response.ltlf --target trainer -o $(SAMPLE_TRAINER)
	@mkdir -p $(GENERATED)/trainer
	cp $(addprefix $(SAMPLE_TRAINER)/,main.c layer.c net.c) $(GENERATED)/trainer

# Its emulated vectors are slow to optimise, and draw notes on an ABI that they never cross.
$(BUILD)/tests/unit/generic_backend.o: OBJECT_FLAGS = -O1 -g0 -Wno-psabi
