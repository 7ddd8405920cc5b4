# Every target does its own set-up. ARGS goes to vitest: make test ARGS=informer
TSX := node --import tsx
BIN := node_modules/.bin
INSTALLED := node_modules/.installed

.PHONY: demo test e2e e2e-full verify build generate format set-up node-version
.NOTPARALLEL:
.DEFAULT_GOAL := build

demo: build
	bash scripts/demo.sh

test: build
	$(TSX) test/run.ts unit integration -- $(ARGS)

e2e e2e-full: build
	$(TSX) test/run.ts $@ -- $(ARGS)

verify: set-up
	$(TSX) scripts/check-lock-file.ts
	$(BIN)/prettier --check --log-level warn .
	$(BIN)/oxlint --type-aware --deny-warnings
	$(BIN)/tsc
	$(BIN)/depcruise src
	$(BIN)/knip
	$(TSX) scripts/generate.ts --check

build: set-up
	$(TSX) scripts/build.ts

generate: set-up
	$(TSX) scripts/generate.ts

format: set-up
	$(BIN)/prettier --write --log-level warn .

# Compares content rather than dates, which every checkout changes.
set-up: node-version
	@cat package.json package-lock.json | cmp -s - $(INSTALLED) || \
		{ echo npm ci && npm ci && cat package.json package-lock.json > $(INSTALLED); }

node-version:
	@command -v node > /dev/null && command -v npm > /dev/null || \
		{ echo 'error: node and npm are not both on the PATH. Install Node.js 20.19 or newer, with npm.' >&2; exit 1; }
	@node -e 'var v = process.versions.node.split("."); process.exit(v[0] * 1000 + +v[1] >= 20019 ? 0 : 1)' || \
		{ echo "error: Node.js $$(node --version) is too old. Install 20.19 or newer." >&2; exit 1; }
