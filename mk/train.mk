# Training speed beside PyTorch, peak memory, and growth with the number of sequences.

.PHONY: bench-train

bench: bench-train

bench-train: $(LTLFC) need-torch
	@test -d $(MNIST) || { echo 'No MNIST in $(MNIST): run make mnist, or set MNIST.' >&2; exit 2; }
	@$(PYTHON) tests/bench/train.py $(LTLFC) $(TORCH_PYTHON) $(MNIST)

# Its emulated vectors are slow to optimise, and draw notes on an ABI that they never cross.
$(BUILD)/tests/unit/generic_backend.o: OBJECT_FLAGS = -O1 -g0 -Wno-psabi
