LINK += $(shell pkg-config --libs ncursesw)
