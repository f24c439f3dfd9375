# Engines for the tests, which find them in $TEST_ENGINES, and programs that drive src/chess.
export TEST_ENGINES = $(abspath $(BUILD))/tests/engines
ENGINES = $(BUILD)/tests/engines/toy $(BUILD)/tests/engines/mock
ENGINE_TOOLS = $(BUILD)/tests/engines/match $(BUILD)/tests/engines/openings

$(ENGINES): %: %.o $(addprefix $(BUILD)/src/chess/,position.o notation.o game.o)
	$(CC) $(CFLAGS) -o $@ $^ $(LDFLAGS)

$(ENGINE_TOOLS): %: %.o $(ARCHIVE)
	$(CC) $(CFLAGS) -o $@ $^ $(LINK)

# Order-only, since check-unit runs its other prerequisites.
check-unit check-cli bench: | $(ENGINES) $(ENGINE_TOOLS)
