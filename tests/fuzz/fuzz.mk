FUZZ_SECONDS ?= 60
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

# Runs libFuzzer on every reader, or on those in FUZZ_FORMATS.
fuzz:
	@$(MAKE) -s BUILD=.build/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' .build/fuzz/fuzz-report
	tests/fuzz/run .build/fuzz $(FUZZ_SECONDS) $(FUZZ_FORMATS)

$(BUILD)/fuzz-report: $(BUILD)/tests/fuzz/report.o $(ARCHIVE)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LINK)
