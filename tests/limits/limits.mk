.PHONY: test-limits

# A sanitized program cannot start under a cap on memory.
test-limits: $(PROGRAM) $(ENGINES)
	@tests/packages test
	$(WITH_PROGRAM) bats --jobs $(CORES) tests/limits
