# Installing and packaging. ltlfc carries its runtime and templates inside, so the program is one
# file and works wherever it is put.

PREFIX ?= /usr/local
# GNU's spelling, which also wins over a PREFIX in the environment.
ifeq ($(origin prefix),command line)
PREFIX := $(prefix)
endif
DIST := ltlfc-$(VERSION)
DIST_FILES := .ci .clang-format .clang-tidy .gitignore LICENSE Makefile README.md cmake compiler \
    docs examples generated mk packaging pyproject.toml python runtime scripts templates tests
DEB_ROOT := $(BUILD)/deb
ROOT = "$(DESTDIR)$(PREFIX)"
TUTORIAL_FILES := $(addprefix examples/pixels-to-verdict/,valve.ltlf watch.c)
DOCS := README.md LICENSE $(call files,docs,*) $(TUTORIAL_FILES)
INSTALLED := bin/ltlfc share/man/man1/ltlfc.1 share/pkgconfig/ltlfc.pc \
    lib/cmake/Ltlfc/LtlfcConfig.cmake lib/cmake/Ltlfc/LtlfcConfigVersion.cmake \
    $(DOCS:%=share/doc/ltlfc/%)
fill = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@PREFIX@|$(PREFIX)|' $(1)

.PHONY: check install uninstall dist deb

check: test

install: $(LTLFC)
	install -d $(ROOT)/share/man/man1 $(ROOT)/share/pkgconfig
	install -D -m 755 $(LTLFC) $(ROOT)/bin/ltlfc
	install -D -m 644 cmake/LtlfcConfig.cmake $(ROOT)/lib/cmake/Ltlfc/LtlfcConfig.cmake
	$(call fill,packaging/LtlfcConfigVersion.cmake) > $(ROOT)/lib/cmake/Ltlfc/LtlfcConfigVersion.cmake
	$(call fill,packaging/ltlfc.1) > $(ROOT)/share/man/man1/ltlfc.1
	$(call fill,packaging/ltlfc.pc) > $(ROOT)/share/pkgconfig/ltlfc.pc
	@for file in $(DOCS); do install -D -m 644 $$file $(ROOT)/share/doc/ltlfc/$$file || exit; done
	@cd $(ROOT) && chmod 644 $(filter-out bin/%,$(INSTALLED))

uninstall:
	rm -f $(INSTALLED:%=$(ROOT)/%)
	@for folder in $(ROOT)/share/doc/ltlfc $(ROOT)/lib/cmake/Ltlfc; do \
	    test ! -d "$$folder" || find "$$folder" -type d -empty -delete; done

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/$(DIST).tar.gz --transform 's|^|$(DIST)/|' --sort=name \
	    --owner=0 --group=0 --exclude=__pycache__ --exclude=build $(DIST_FILES)

deb: $(LTLFC)
	rm -rf $(DEB_ROOT)
	umask 022 && $(MAKE) --no-print-directory install DESTDIR=$(DEB_ROOT) PREFIX=/usr
	strip $(DEB_ROOT)/usr/bin/ltlfc
	gzip -9n $(DEB_ROOT)/usr/share/man/man1/ltlfc.1
	mv $(DEB_ROOT)/usr/share/doc/ltlfc/LICENSE $(DEB_ROOT)/usr/share/doc/ltlfc/copyright
	install -d -m 755 $(DEB_ROOT)/DEBIAN
	$(call fill,-e "s|@ARCHITECTURE@|$$(dpkg --print-architecture)|" packaging/control) \
	    > $(DEB_ROOT)/DEBIAN/control
	dpkg-deb --root-owner-group -Zgzip --build $(DEB_ROOT) $(BUILD)

# Builds the project four times more, so it is not part of `make test`. Where ccache is installed,
# those builds share their objects.
.PHONY: test-install
test-install: $(LTLFC)
	PATH="/usr/lib/ccache:$$PATH" CCACHE_DIR=$(abspath $(BUILD))/ccache \
	    $(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) tests/install
