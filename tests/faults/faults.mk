# The library that injects faults, which the tests find in $FAULT_SHIM.
export FAULT_SHIM = $(abspath $(BUILD))/tests/faults/shim.so

# Without CFLAGS: git loads it too, and has no sanitizer.
$(FAULT_SHIM): tests/faults/shim.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -shared -fPIC -o $@ $< -ldl

.PHONY: test-faults
test-faults: $(PROGRAM) $(FAULT_SHIM)
	@tests/packages test
	$(WITH_PROGRAM) bats --jobs $(CORES) tests/faults
