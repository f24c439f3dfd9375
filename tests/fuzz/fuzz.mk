FUZZ_SECONDS ?= 60
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZERS = $(patsubst tests/fuzz/%.c,.build/fuzz/fuzz-%,$(wildcard tests/fuzz/*.c))

.PHONY: fuzz

# Runs libFuzzer on every reader, or on those in FUZZ_FORMATS.
fuzz:
	@$(MAKE) -s BUILD=.build/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZERS)
	tests/fuzz/run .build/fuzz $(FUZZ_SECONDS) $(FUZZ_FORMATS)

# The functions that each target has a stand-in for.
STAND_INS_digest = crc32_z store_changes
STAND_INS_note = note_trees_read patch_ids ranges_list text_digest
STAND_INS_uci = resident_start resident_has_exited resident_end

$(FUZZERS): .build/fuzz/fuzz-%: $(BUILD)/tests/fuzz/%.o $(ARCHIVE)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(STAND_INS_$*:%=-Wl,--wrap=%) $(LINK)
