# Real Logic: the benchmarks, the accuracy of the examples, and the sample under generated/.

.PHONY: bench-theory bench-ltntorch need-ltntorch reproduce-theories generated-theory

bench: bench-theory bench-ltntorch

bench-theory: $(LTLFC) need-torch
	@$(TORCH_PYTHON) -B tests/bench/bench_theory.py $(LTLFC)

# From PyPI, beside the peer's PyTorch but not into it.
LTNTORCH = $(PEERS)/ltntorch

need-ltntorch: need-torch
	@test -d $(LTNTORCH)/ltn || $(TORCH_PYTHON) -m pip install --quiet --no-deps \
	    --target $(LTNTORCH) LTNtorch==1.0.2

# The folder with the tables of LTNtorch's examples.
TABLES ?= $(SHARED)/data/tables
# Some of the examples, by name; all of them if empty.
THEORIES ?=
THEORY_SEEDS ?= 1 2 3 4 5

# Real data where they are at hand, and else synthetic data of the same shapes.
bench-ltntorch: $(LTLFC) need-ltntorch
	@PYTHONPATH=$(LTNTORCH):examples/real-logic $(TORCH_PYTHON) -B tests/bench/bench_ltntorch.py \
	    $(LTLFC) $(addprefix --tables ,$(wildcard $(TABLES))) $(addprefix --mnist ,$(wildcard $(MNIST))) \
	    $(addprefix --only ,$(THEORIES))

reproduce-theories: $(LTLFC)
	@PYTHONPATH=examples/real-logic $(PYTHON) -B scripts/reproduce/theories.py $(LTLFC) \
	    $(REPRODUCE)/theories --tables $(TABLES) --mnist $(MNIST) --seeds $(THEORY_SEEDS) \
	    $(addprefix --only ,$(THEORIES))

generated: generated-theory

# Without the runtime's sources, which come with every trainer.
generated-theory: $(LTLFC)
	$(LTLFC) emit examples/smokers/smokers.ltn --target trainer -o $(BUILD)/smokers-sources
	@mkdir -p $(GENERATED)/theory
	cp $(addprefix $(BUILD)/smokers-sources/,atoms.h rules.c main.c) $(GENERATED)/theory
