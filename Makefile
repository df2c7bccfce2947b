# `make` gives build/creaturefs. docs/development.md describes the other targets.

VERSION := 1.1.0
PREFIX ?= /usr/local

# FLAVOUR=asan, tsan or fuzz builds into a folder of that name under build/.
BUILD ?= build$(if $(FLAVOUR),/$(FLAVOUR))
FLAGS_asan := -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_tsan := -O1 -fsanitize=thread
FLAGS_fuzz := $(FLAGS_asan) -fsanitize=fuzzer-no-link
ifeq ($(FLAVOUR),fuzz)
CC := clang
endif

LIBRARIES := fuse3 zlib inih spng expat sqlite3 libmd jansson libzip libdeflate
CFLAGS ?= -O2 -ftree-vectorize -g -fstack-protector-strong -fstack-clash-protection $(if $(FLAVOUR),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
LDFLAGS ?= -Wl,-z,relro,-z,now
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
SOURCE_FLAGS := -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCREATUREFS_VERSION='"$(VERSION)"' -Iinclude -Isrc \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
ALL_CFLAGS = $(SOURCE_FLAGS) $(WARNINGS) -pthread $(CPPFLAGS) $(CFLAGS) $(FLAGS_$(FLAVOUR))
LDLIBS := $(shell pkg-config --libs $(LIBRARIES)) -lm

SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
PROGRAM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter src/cli/%,$(SOURCES)))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/%,$(SOURCES)))
LIBRARY := $(BUILD)/libcreaturefs.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/test_*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/fuzz/fuzz_*.c))

.PHONY: all check install uninstall deb bench fuzz unit-tests fuzzers source-flags clean
.SECONDARY:

all: $(BUILD)/creaturefs

$(BUILD)/creaturefs: $(PROGRAM_OBJECTS) $(LIBRARY)
	@echo "  LD $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Appended rather than replaced, since several folders have files of one name.
$(LIBRARY): $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

ROOT = $(DESTDIR)$(PREFIX)
MAN_PAGE = $(ROOT)/share/man/man1/creaturefs.1
COMPLETION = $(ROOT)/share/bash-completion/completions/creaturefs
MANUAL = $(ROOT)/share/doc/creaturefs
DESKTOP_ENTRY = $(ROOT)/share/applications/creaturefs.desktop
FILE_TYPES = $(ROOT)/share/mime/packages/creaturefs.xml
ICON = $(ROOT)/share/icons/hicolor/scalable/apps/creaturefs.svg

# A package's installer does this itself. A system with no desktop lacks these programs.
define tell_desktop
	[ -n "$(DESTDIR)" ] || update-mime-database "$(ROOT)/share/mime" 2>/dev/null || true
	[ -n "$(DESTDIR)" ] || update-desktop-database "$(ROOT)/share/applications" 2>/dev/null || true
endef

install: all
	sed -e 's|@VERSION@|$(VERSION)|' -e 's|@PREFIX@|$(PREFIX)|' packaging/creaturefs.1 | install -D -m 644 /dev/stdin "$(MAN_PAGE)"
	install -D -m 755 $(BUILD)/creaturefs "$(ROOT)/bin/creaturefs"
	install -D -m 644 packaging/creaturefs.bash "$(COMPLETION)"
	install -D -m 644 -t "$(MANUAL)" README.md
	install -D -m 644 -t "$(MANUAL)/docs" docs/*
	install -D -m 644 packaging/creaturefs.desktop "$(DESKTOP_ENTRY)"
	install -D -m 644 packaging/creaturefs.xml "$(FILE_TYPES)"
	install -D -m 644 packaging/creaturefs.svg "$(ICON)"
	$(tell_desktop)

uninstall:
	rm -f "$(ROOT)/bin/creaturefs" "$(MAN_PAGE)" "$(COMPLETION)" "$(DESKTOP_ENTRY)" "$(FILE_TYPES)" "$(ICON)"
	rm -rf "$(MANUAL)"
	$(tell_desktop)

deb: all
	@scripts/deb $(VERSION) $(BUILD)

check: all unit-tests fuzzers
	@scripts/check $(BUILD) $(ONLY)

bench: all
	@scripts/packages bench
	CREATUREFS=$(BUILD)/creaturefs /usr/bin/python3 -B test/bench/bench.py $(ONLY)

fuzz:
	@scripts/fuzz $(or $(FUZZ_SECONDS),180) $(ONLY)

unit-tests: $(UNIT_TESTS)

$(BUILD)/test/unit/test_%: $(BUILD)/test/unit/test_%.o $(BUILD)/test/unit/support.o $(LIBRARY)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

fuzzers: $(FUZZERS)

# Without libFuzzer, a target is a program that runs the files it is given.
$(BUILD)/test/fuzz/fuzz_%: $(BUILD)/test/fuzz/fuzz_%.o $(BUILD)/test/fuzz/support.o \
		$(if $(filter fuzz,$(FLAVOUR)),,$(BUILD)/test/fuzz/replay.o) $(LIBRARY)
	@$(CC) $(ALL_CFLAGS) $(if $(filter fuzz,$(FLAVOUR)),-fsanitize=fuzzer) $(LDFLAGS) -o $@ $^ $(LDLIBS)

source-flags:
	@printf '%s\n' $(SOURCE_FLAGS) $(WARNINGS)

clean:
	rm -rf build

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/test/*/*.d)
