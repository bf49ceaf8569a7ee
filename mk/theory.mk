# Real Logic: the benchmark beside PyTorch, and the sample under generated/.

.PHONY: bench-theory generated-theory

bench: bench-theory

bench-theory: $(LTLFC) need-torch
	@$(TORCH_PYTHON) -B tests/bench/bench_theory.py $(LTLFC)

generated: generated-theory

# Without the runtime's sources, which come with every trainer.
generated-theory: $(LTLFC)
	$(LTLFC) emit examples/smokers/smokers.ltn --target trainer -o $(BUILD)/smokers-sources
	@mkdir -p $(GENERATED)/theory
	cp $(addprefix $(BUILD)/smokers-sources/,atoms.h rules.c main.c) $(GENERATED)/theory
