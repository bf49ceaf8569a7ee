# What the build needs from the system.

# Before anything is compiled, so that what is missing is named, and not a symptom of it.
$(GRAMMAR_HEADERS) $(PARSERS) $(SCANNERS) $(RUNTIME_OBJECTS) $(BUILD)/compiler/cli/main.o \
    $(BUILD)/stb.o: | $(BUILD)/requirements.ok
$(BUILD)/requirements.ok:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/need-packages.sh --check \
	    $(if $(filter no,$(PRECOMPILE)),compiler,build)
	@mkdir -p $(@D) && touch $@

# Debian has stb as a library, and this object is then empty. Fedora and Arch have only its headers.
STB_PARTS := -DSTB_IMAGE_IMPLEMENTATION -include stb_image.h \
    -DSTB_IMAGE_WRITE_IMPLEMENTATION -include stb_image_write.h \
    -DSTB_IMAGE_RESIZE_IMPLEMENTATION -include stb_image_resize.h
$(BUILD)/stb.o:
	@$(CC) $(call package_cflags,stb) $(CPPFLAGS) $(CFLAGS) -w \
	    $(if $(filter -lstb,$(call package_libs,stb)),,$(STB_PARTS)) -x c -c /dev/null -o $@
