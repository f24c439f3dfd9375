# The detector on made-up histories. NOISE names a file of real noise to add rows for.
DETECT_BENCH = $(BUILD)/bench-detect
NOISE ?= $(wildcard ../shared/data/ci-noise.json)

$(DETECT_BENCH): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/detect/*.c)) $(ARCHIVE)
	$(CC) $(CFLAGS) -o $@ $^ $(LINK)

.PHONY: bench-detect
bench: bench-detect
bench-detect: $(DETECT_BENCH)
	$(DETECT_BENCH) $(NOISE:%=--noise %)
