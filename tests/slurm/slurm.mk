.PHONY: test-slurm
test-slurm: $(PROGRAM) | $(ENGINES)
	@tests/packages test slurm
	PATH="$(abspath $(dir $(PROGRAM))):$$PATH:/usr/sbin" bats tests/slurm
