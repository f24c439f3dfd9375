/* A program for `timings` to hunt in: it sorts and hashes, ROUNDS times over. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef ROUNDS
#define ROUNDS 20
#endif
#ifndef SERIAL
#define SERIAL 0
#endif
#define COUNT 10000

static int ascending(const void *a, const void *b)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
	return (x > y) - (x < y);
}

int main(void)
{
	static uint32_t numbers[COUNT];
	uint32_t state = 1, hash = SERIAL;
	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < COUNT; i++)
			numbers[i] = state = state * 1664525 + 1013904223;
		qsort(numbers, COUNT, sizeof *numbers, ascending);
		for (int i = 0; i < COUNT; i++)
			hash = (hash ^ numbers[i]) * 16777619;
	}
	printf("%u\n", hash);
	return 0;
}
