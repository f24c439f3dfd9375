# The dashboard: its library, the files that are built into it, and its tests.
LDLIBS += -lcivetweb

$(BUILD)/src/web/page.o: $(wildcard src/web/assets/*)

.PHONY: check-server check-web lint-web bench-dashboard

check: check-server

check-server: $(PROGRAM)
	$(WITH_PROGRAM) bats tests/web

# What follows needs Node.js, and all but the linters need Chromium.
tests/web/node_modules: tests/web/package.json
	npm install --prefix tests/web --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@

check-web: $(PROGRAM) $(BUILD)/tests/engines/toy tests/web/node_modules
	$(WITH_PROGRAM) node --test-reporter=spec tests/web/page.test.js

lint-web: tests/web/node_modules
	tests/web/node_modules/.bin/prettier --check --use-tabs --tab-width 4 --print-width 100 \
		src/web/assets/*.js tests/web/*.js
	tests/web/node_modules/.bin/eslint --config tests/web/eslint.config.js src/web tests/web
	tests/web/node_modules/.bin/tsc --project tests/web

bench: bench-dashboard

bench-dashboard: $(PROGRAM) tests/web/node_modules
	@tests/packages web
	$(WITH_PROGRAM) tests/bench/dashboard
