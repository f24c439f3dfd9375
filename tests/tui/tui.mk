LINK += $(shell pkg-config --libs ncursesw)

.PHONY: bench-tui
bench: bench-tui
bench-tui: $(PROGRAM)
	$(WITH_PROGRAM) tests/bench/tui
