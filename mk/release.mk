# What each release offered still works.

.PHONY: test-release

test-release: $(LTLFC)
	$(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) tests/release

# The callers include generated headers.
$(BUILD)/lint/tests/release/callers/monitor.tidy: $(BUILD)/lint/include/it.h
$(BUILD)/lint/tests/release/callers/classifier.tidy: $(BUILD)/lint/include/eye.h
$(BUILD)/lint/include/it.h: $(LTLFC)
	@$(LTLFC) emit tests/release/specs/door.ltlf --target monitor --name it -o $(@D)
