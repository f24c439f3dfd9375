/* Files that are part of the program, so that it needs no other once it is installed. */
#ifndef CRUCIBLE_BASE_EMBED_H
#define CRUCIBLE_BASE_EMBED_H

/* Declares `symbol` as the text of a file. The Makefile must name it as a prerequisite. */
#define EMBED(symbol, path)                                                                        \
	__asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection");  \
	extern const char(symbol)[] __attribute__((visibility("hidden")))

#endif
