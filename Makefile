PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# Where objects and test programs go, and the program itself.
BUILD ?= .build/release
PROGRAM ?= git-crucible

LIBRARIES = ncursesw glib-2.0 libcjson libelf zlib
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-missing-field-initializers
INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
COMPILE = -std=c11 -D_GNU_SOURCE -Isrc $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(LDFLAGS) -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm $(LDLIBS)

CORES := $(shell getconf _NPROCESSORS_ONLN)
# bats refuses these options on one core.
BATS = bats $(if $(filter 1,$(CORES)),,--jobs $(CORES) --no-parallelize-within-files)
SOURCES = $(wildcard src/*/*.c)
ARCHIVE = $(BUILD)/libcrucible.a
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
SIMULATOR = $(BUILD)/simulate
# Puts the program where git finds it.
WITH_PROGRAM = PATH="$(abspath $(dir $(PROGRAM))):$$PATH"

.PHONY: all programs test check check-unit check-cli demo demo-chess bench install uninstall clean libraries flags
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAM)

$(PROGRAM): $(BUILD)/git-crucible.o $(ARCHIVE)
	$(CC) $(CFLAGS) -o $@ $^ $(LINK)

# The program holds a copy of these.
$(BUILD)/src/jobs/hooks.o: $(wildcard hooks/*)

$(ARCHIVE): $(SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(CC) $(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(ARCHIVE)
	$(CC) $(CFLAGS) -o $@ $^ $(LINK) -lcmocka

$(SIMULATOR): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/simulate/*.c)) $(ARCHIVE)
	$(CC) $(CFLAGS) -o $@ $^ $(LINK)

libraries:
	@tests/packages --check build

test:
	@tests/packages build test
	@$(MAKE) --no-print-directory -j$(CORES) programs
	@$(MAKE) --no-print-directory check

# The tests, without installing anything.
check: check-unit check-cli

check-unit: $(UNIT_TESTS)
	@parallel --will-cite --jobs $(CORES) ::: $^

check-cli: $(PROGRAM)
	$(WITH_PROGRAM) $(BATS) tests/cli

demo demo-chess:
	@tests/packages build
	@$(MAKE) -s -j$(CORES) all
	@$(WITH_PROGRAM) tests/$@

bench: $(PROGRAM) $(SIMULATOR)
	@tests/packages bench
	$(SIMULATOR)
	$(WITH_PROGRAM) tests/bench/timings
	$(WITH_PROGRAM) tests/bench/overhead
	$(WITH_PROGRAM) tests/bench/commands
	$(WITH_PROGRAM) tests/bench/storage
	$(WITH_PROGRAM) tests/bench/sharing
	$(WITH_PROGRAM) tests/bench/importing
	$(WITH_PROGRAM) tests/bench/scheduling
	$(WITH_PROGRAM) tests/bench/annotate
	$(WITH_PROGRAM) tests/bench/tui
	tests/bench/matches $(FASTCHESS)

# Test programs that have rules of their own.
-include $(wildcard tests/*/*.mk)

# All that the tests run.
programs: $(PROGRAM) $(UNIT_TESTS) $(ENGINES) $(ENGINE_TOOLS)

install: $(PROGRAM)
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/man/man1"
	install -m 755 $(PROGRAM) "$(DESTDIR)$(PREFIX)/bin/git-crucible"
	install -m 644 docs/git-crucible.1 "$(DESTDIR)$(PREFIX)/share/man/man1/git-crucible.1"

uninstall:
	$(RM) "$(DESTDIR)$(PREFIX)/bin/git-crucible" \
		"$(DESTDIR)$(PREFIX)/share/man/man1/git-crucible.1"

clean:
	$(RM) -r .build git-crucible

# For linters.
flags:
	@echo $(COMPILE)

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
