# `make fuzz` runs every tests/fuzz/fuzz_NAME.c under libFuzzer; `make fuzz-NAME` runs one. A target
# may have first inputs in tests/fuzz/NAME.seeds/ and tokens in tests/fuzz/NAME.dict. What it learns
# and any input that fails stay in $(BUILD)/fuzz/NAME/.

FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_SANITIZE := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_RUNS := $(FUZZ_NAMES:%=fuzz-%)
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/fuzz_%)
FUZZED_OBJECTS := $(filter-out $(BUILD)/compiler/cli/% $(BUILD)/compiler/emit/%,$(COMPILER_OBJECTS)) \
                  $(filter $(BUILD)/runtime/base/% $(BUILD)/runtime/data/%,$(RUNTIME_OBJECTS))

.PHONY: fuzz fuzz-programs $(FUZZ_RUNS)

fuzz: $(FUZZ_RUNS)

# The fuzzer needs every object instrumented, so they get a build folder of their own.
fuzz-programs:
	@scripts/need-packages.sh build fuzz
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='-O1 -g' \
	    SANITIZE='$(FUZZ_SANITIZE)' $(FUZZ_NAMES:%=$(BUILD)/fuzz/tests/fuzz/fuzz_%)

$(BUILD)/libfuzzed.a: $(FUZZED_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/libfuzzed.a
	@$(LINK) -fsanitize=fuzzer $^ $(COMPILER_LIBS) $(RUNTIME_LIBS) -o $@

$(FUZZ_RUNS): fuzz-%: fuzz-programs
	@mkdir -p $(BUILD)/fuzz/$*/corpus
	$(BUILD)/fuzz/tests/fuzz/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 \
	    -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$*/ \
	    $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	    $(BUILD)/fuzz/$*/corpus $(wildcard tests/fuzz/$*.seeds)
