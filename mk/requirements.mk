# What the build needs from the system.

# Before anything is compiled, so that what is missing is named, and not a symptom of it.
$(GRAMMAR_HEADERS) $(PARSERS) $(SCANNERS) $(RUNTIME_OBJECTS) $(BUILD)/compiler/cli/main.o: \
    | $(BUILD)/requirements.ok
$(BUILD)/requirements.ok:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/need-packages.sh --check \
	    $(if $(filter no,$(PRECOMPILE)),compiler,build)
	@mkdir -p $(@D) && touch $@

# Debian has stb as a library. Fedora and Arch have only its headers.
STB_FLAGS = $(if $(filter -lstb,$(call package_libs,stb)),,-DSTB_HEADERS_ONLY)
$(BUILD)/runtime/data/image_file.o: OBJECT_FLAGS += $(STB_FLAGS)
