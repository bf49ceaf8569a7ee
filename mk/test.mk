# Tests. tests/unit/test_*.c are cmocka programs; the other C files there are shared by them.

PYTEST ?= pytest
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c)))
# Tests that compile generated code read these.
TEST_ENVIRONMENT = LTLFC=$(abspath $(LTLFC)) SHARED=$(abspath $(SHARED)) CFLAGS='$(SANITIZE)'

.PHONY: test-unit test-cli test-shared test-threads

$(BUILD)/tests/libsupport.a: $(UNIT_SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/tests/libsupport.a $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
	@$(LINK) $^ $(call package_libs,cmocka) $(COMPILER_LIBS) $(RUNTIME_LIBS) -ldl -o $@

# `make unit-NAME` runs tests/unit/test_NAME.c alone.
unit-%: $(BUILD)/tests/unit/test_%
	@$(TEST_ENVIRONMENT) $<

test-unit: $(UNIT_SOURCES:tests/unit/test_%.c=unit-%)

# In two halves, which make can run side by side.
CLI_TESTS_1 := $(wildcard tests/cli/test_[a-m]*.py)
CLI_TESTS_2 := $(filter-out $(CLI_TESTS_1),$(wildcard tests/cli/test_*.py))
test-cli: test-cli-1 test-cli-2
test-cli-%: $(LTLFC)
	$(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) $(CLI_TESTS_$*)

# Corpora and data that live outside the repository, in $(SHARED).
test-shared: $(LTLFC)
	$(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) tests/shared

# The thread pool, and a trainer that uses it, under ThreadSanitizer. That needs an address space with
# no randomisation on recent kernels.
RACING := $(BUILD)/threads
test-threads: $(LTLFC)
	$(LTLFC) emit examples/response/response.ltlf --target trainer -o $(RACING)/trainer
	@$(MAKE) --silent -C $(RACING)/trainer CFLAGS='-O0 -g1 -fsanitize=thread'
	$(CC) $(LANGUAGE) $(INCLUDES) -g1 -fsanitize=thread tests/unit/test_thread_pool.c \
	    $(addprefix $(RACING)/trainer/runtime/,nn/thread_pool.o base/error.o base/memory.o) \
	    $(call package_libs,cmocka) -pthread -o $(RACING)/pool
	setarch -R $(RACING)/pool
	setarch -R $(RACING)/trainer/response train --threads 3 --sequences 64 --test-sequences 16 \
	    --epochs 2 --restarts 1
