# The Python package, put together in $(BUILD)/python/ltlfc. The wheel is a copy of that folder.

PACKAGE := $(BUILD)/python/ltlfc
# Generated packages hold the same modules, and three of their own.
SHARED_MODULES := $(filter-out %/__init__.py %/_layer.py %/_library.py,$(wildcard templates/python/*.py))
PACKAGE_FILES := $(SHARED_MODULES:templates/python/%=$(PACKAGE)/%) \
    $(patsubst python/ltlfc/%,$(PACKAGE)/%,$(wildcard python/ltlfc/*.py) python/ltlfc/py.typed)
SWEEP_OBJECTS := $(patsubst %.c,$(BUILD)/pic/%.o,$(wildcard runtime/soft/*.c))

.PHONY: python

python: $(PACKAGE_FILES) $(PACKAGE)/_native/ltlfc $(PACKAGE)/_native/sweeps.so

lint-python: $(PACKAGE_FILES)

$(PACKAGE)/%: python/ltlfc/%
	@install -D -m 644 $< $@

$(PACKAGE)/%: templates/python/%
	@install -D -m 644 $< $@

# With each library inside it where the system has an archive, so that a wheel runs without them.
archive_or = $(or $(wildcard $(shell $(CC) -print-file-name=$(1:-l%=lib%.a))),$(1))
BUNDLED_LIBS = $(foreach flag,$(COMPILER_LIBS),\
    $(if $(filter-out -lm -ldl,$(filter -l%,$(flag))),$(call archive_or,$(flag)),$(flag)))
$(PACKAGE)/_native/ltlfc: $(BUILD)/compiler/cli/main.o $(COMPILER_LIBRARY) $(LINKED_RUNTIME)
	@mkdir -p $(@D)
	@$(LINK) -s $^ $(BUNDLED_LIBS) -o $@

$(PACKAGE)/_native/sweeps.so: $(SWEEP_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) -s -shared $^ -o $@

$(BUILD)/pic/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) $(RUNTIME_CFLAGS) -fPIC -c $< -o $@

-include $(wildcard $(SWEEP_OBJECTS:.o=.d))

.PHONY: need-notebook bench-compile

need-notebook: need-torch-extras
	@$(call has_modules,ipykernel nbclient pandas) || \
	    scripts/install-peer.sh $(PEERS)/torch ipykernel nbclient pandas

test-python: python need-notebook
test-python bench-compile: export PYTHONPATH = $(abspath $(BUILD)/python)

bench: bench-compile
bench-compile: python need-torch
	@$(TORCH_PYTHON) -B tests/bench/first_compile.py
