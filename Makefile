# make          build build/ltlfc; installs nothing
# make demo     compile an example and train it on real images
# make test     run the unit and end-to-end tests
# The other targets are in mk/, and listed in docs/development.md.

BUILD ?= build
SHARED ?= ../shared
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3

LTLFC := $(BUILD)/ltlfc
VERSION := $(shell sed -n 's/.*LTLFC_VERSION "\(.*\)"/\1/p' runtime/base/version.h)

.PHONY: all clean generated bench
.SECONDARY:
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(LTLFC)

# Deferred, so that a target that installs these packages sees them afterwards.
# Each is asked for alone, since one that has no .pc file would silence all.
ask_each = $(strip $(shell for each in $(2); do $(PKG_CONFIG) $(1) $$each 2>/dev/null || $(3); done))
package_cflags = $(patsubst -I%,-isystem %,$(call ask_each,--cflags,$(1),true))
package_libs = $(call ask_each,--libs,$(1),[ $$each = stb ] || echo -l$${each%lib})
COMPILER_PACKAGES := jansson zlib expat
RUNTIME_PACKAGES := jansson zlib stb
COMPILER_LIBS = $(call package_libs,$(COMPILER_PACKAGES)) -lcsv -lm
RUNTIME_LIBS = $(call package_libs,$(RUNTIME_PACKAGES)) -lcsv -pthread -ldl -lm

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
INCLUDES = -Icompiler -Iruntime -Iruntime/include -isystem $(BUILD)/compiler \
           $(call package_cflags,$(COMPILER_PACKAGES) $(RUNTIME_PACKAGES))
LANGUAGE := -std=c11 -D_GNU_SOURCE
# Without contraction, C11 mode would never use a fused multiply-add.
RUNTIME_CFLAGS := -ffp-contract=fast -fno-math-errno -pthread
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) -MD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed

files = $(sort $(shell find $(1) -type f -name '$(2)' -not -path '*/__pycache__/*'))
PARSERS := $(patsubst %.y,$(BUILD)/%.c,$(call files,compiler,*.y))
SCANNERS := $(patsubst %.l,$(BUILD)/%.c,$(call files,compiler,*.l))
GRAMMAR_HEADERS := $(PARSERS:.c=.h) $(SCANNERS:.c=.h)
COMPILER_SOURCES := $(filter-out compiler/cli/main.c,$(call files,compiler,*.c))
COMPILER_OBJECTS := $(COMPILER_SOURCES:%.c=$(BUILD)/%.o) $(PARSERS:.c=.o) $(SCANNERS:.c=.o)
RUNTIME_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(call files,runtime,*.c))
COMPILER_LIBRARY := $(BUILD)/libltlfc.a
RUNTIME_LIBRARY := $(BUILD)/libltlfc_runtime.a
EMBEDDED := $(call files,templates,*) $(call files,runtime,*.[ch])

# With PRECOMPILE=no, building ltlfc needs nothing that only trainers need, and `ltlfc build`
# compiles the runtime with each trainer.
ifeq ($(PRECOMPILE),no)
LINKED_RUNTIME := $(filter $(BUILD)/runtime/base/%,$(RUNTIME_OBJECTS))
else
LINKED_RUNTIME := $(RUNTIME_LIBRARY)
EMBEDDED += $(RUNTIME_LIBRARY)
endif

$(LTLFC): $(BUILD)/compiler/cli/main.o $(COMPILER_LIBRARY) $(LINKED_RUNTIME)
	$(LINK) $^ $(COMPILER_LIBS) -o $@

$(COMPILER_LIBRARY): $(COMPILER_OBJECTS) $(BUILD)/embedded.o
$(RUNTIME_LIBRARY): $(RUNTIME_OBJECTS)
$(COMPILER_LIBRARY) $(RUNTIME_LIBRARY):
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(COMPILE) $(OBJECT_FLAGS) -c $< -o $@

$(RUNTIME_OBJECTS): OBJECT_FLAGS = $(RUNTIME_CFLAGS)
$(COMPILER_OBJECTS): | $(GRAMMAR_HEADERS)

# `ltlfc build` links trainers the way that this build found its libraries.
TOOLCHAIN_FLAGS = -DRUNTIME_LIBS='"$(RUNTIME_LIBS)"' \
    -DRUNTIME_INCLUDES='"$(call package_cflags,$(RUNTIME_PACKAGES)) $(STB_FLAGS)"' \
    -DRUNTIME_MACHINE='"$(shell $(CC) -dumpmachine)"'
$(BUILD)/compiler/cli/toolchain.o: OBJECT_FLAGS = $(TOOLCHAIN_FLAGS)

$(BUILD)/%.c $(BUILD)/%.h: %.y
	@mkdir -p $(@D)
	bison -Wall -Werror --defines=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(BUILD)/%.c $(BUILD)/%.h: %.l
	@mkdir -p $(@D)
	flex --header-file=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(PARSERS:.c=.o) $(SCANNERS:.c=.o): %.o: %.c
	@echo CC $<
	@$(COMPILE) -c $< -o $@

$(BUILD)/embedded.o: scripts/embed.sh $(EMBEDDED)
	@scripts/embed.sh $(BUILD) $(EMBEDDED) > $(BUILD)/embedded.c
	@$(COMPILE) -fno-lto -c $(BUILD)/embedded.c -o $@

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD)/compiler $(BUILD)/runtime $(BUILD)/tests -name '*.d' 2>/dev/null)
