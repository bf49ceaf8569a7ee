# Formatting, static analysis and types. Each C file is a target, so `make -j lint` spreads out
# and a second run looks only at what changed.

LINT := $(BUILD)/lint
OUR_C := $(call files,compiler runtime tests examples,*.[ch]) $(call files,examples,*.cpp)
TIDIED := $(patsubst %.c,$(LINT)/%.tidy,$(filter %.c,$(OUR_C)))
OUR_PYTHON_SOURCE := $(filter-out tests/conftest.py tests/cli/% tests/shared/% tests/python/% \
    tests/peers/% tests/install/% tests/release/%,\
    $(call files,examples scripts tests,*.py))
LINT_TOOLS := $(LINT)/venv/bin
# Examples and test drivers include generated headers: `lint-headers` puts those in $(LINT)/include.
LINT_FLAGS = $(LANGUAGE) $(INCLUDES) -isystem $(LINT)/include $(WARNINGS) -Werror $(TOOLCHAIN_FLAGS)

.PHONY: lint lint-includes lint-format lint-c lint-python lint-headers format

lint:
	@scripts/need-packages.sh build lint
	@$(MAKE) $(SUBMAKE_FLAGS) --output-sync --keep-going lint-includes lint-format lint-python lint-c

lint-includes:
	@$(PYTHON) scripts/check_includes.py

lint-format:
	@clang-format --dry-run --Werror $(OUR_C)

lint-c: $(TIDIED)

$(LINT)/%.tidy: %.c .clang-tidy | $(GRAMMAR_HEADERS) lint-headers
	@mkdir -p $(@D)
	@echo LINT $<
	@$(CC) $(LINT_FLAGS) -fsyntax-only -MMD -MP -MT $@ -MF $(@:.tidy=.d) $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

$(LINT_TOOLS)/ruff: scripts/lint-requirements.txt
	$(PYTHON) -m venv $(LINT)/venv
	$(LINT_TOOLS)/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

lint-python: $(LINT_TOOLS)/ruff
	$(LINT_TOOLS)/ruff check .
	$(LINT_TOOLS)/ruff format --check .
	$(LINT_TOOLS)/mypy --cache-dir $(LINT)/mypy $(OUR_PYTHON_SOURCE) python/build_hook.py
	$(LINT_TOOLS)/mypy --cache-dir $(LINT)/mypy-package $(PACKAGE)

format: $(LINT_TOOLS)/ruff
	clang-format -i $(OUR_C)
	$(LINT_TOOLS)/ruff format .

-include $(wildcard $(TIDIED:.tidy=.d))

# The example that joins a classifier to a filter includes both their headers.
VALVE := examples/pixels-to-verdict/valve.ltlf
$(LINT)/examples/pixels-to-verdict/watch.tidy: $(LINT)/include/eye.h
$(LINT)/include/eye.h: $(LTLFC) $(VALVE)
	@$(LTLFC) emit $(VALVE) --target layer -o $(@D)
	@$(LTLFC) build $(VALVE) -o $(LINT)/valve
	@$(LINT)/valve train --sequences 8 --test-sequences 2 --epochs 1 --out $(LINT) >/dev/null 2>&1
	@$(LINT)/valve export-c --model $(LINT)/model.safetensors --name eye --out $(@D)

# So does the sensor tutorial's.
WASHER := examples/washer
$(LINT)/$(WASHER)/panel.tidy $(LINT)/$(WASHER)/replay.tidy: $(LINT)/include/ear.h
$(LINT)/include/ear.h: $(LTLFC) $(WASHER)/washer.ltlf
	@rm -rf $(LINT)/washes && $(PYTHON) $(WASHER)/record.py $(LINT)/washes
	@$(LTLFC) emit $(WASHER)/washer.ltlf --target layer -o $(@D)
	@$(LTLFC) build $(WASHER)/washer.ltlf -o $(LINT)/washes/trainer
	@$(LINT)/washes/trainer train --data $(LINT)/washes/test.csv --window 32 --epochs 1 \
	    --out $(LINT)/washes >/dev/null 2>&1
	@$(LINT)/washes/trainer export-c --model $(LINT)/washes/model.safetensors --name ear --out $(@D)
