# Every target does its own set-up. ARGS goes to vitest: make test ARGS=informer
TSX := node --import tsx
BIN := node_modules/.bin
INSTALLED := node_modules/.installed
NODE_VERSIONS := 20 (from 20.19), or 22.12 or newer
# Starts a command that writes to the checkout, and may be run with sudo.
WRITING := trap 'sh scripts/restore-owner.sh' EXIT; trap 'exit 1' INT TERM;
WITH_SUDO := sudo env "PATH=$$PATH" make $(MAKECMDGOALS)

.PHONY: demo test e2e e2e-full interop vm bench chaos verify build image install uninstall generate format set-up node-version root
.NOTPARALLEL:
.DEFAULT_GOAL := build

demo: root build
	bash scripts/demo.sh

test: build
	@$(WRITING) $(TSX) test/run.ts unit integration -- $(ARGS)

e2e: build
	@$(WRITING) $(TSX) test/run.ts e2e -- $(ARGS)

e2e-full: build
	@$(WRITING) $(TSX) test/run.ts integration-full e2e-full -- $(ARGS)

interop: build
	@$(WRITING) $(TSX) test/run.ts interop -- $(ARGS)

vm: build
	@$(WRITING) $(TSX) test/run.ts vm -- $(ARGS)

bench: build
	@$(WRITING) $(TSX) test/run.ts bench-bare bench -- $(ARGS)
	@$(WRITING) [ -n "$(ARGS)" ] || $(TSX) test/bench/first-run.ts

chaos: build
	@$(WRITING) $(TSX) test/run.ts chaos -- $(ARGS)

verify: set-up
	$(TSX) scripts/check-lock-file.ts
	$(BIN)/prettier --check --log-level warn .
	$(BIN)/oxlint --type-aware --deny-warnings
	$(BIN)/tsc
	$(BIN)/tsc --project src/console/page
	$(BIN)/depcruise src
	$(BIN)/knip
	$(TSX) scripts/generate.ts --check

build: set-up
	@$(WRITING) $(TSX) scripts/build.ts

# These read IMAGE, PROFILE and the like from the environment, where make puts what its command line sets.
image: build
	@$(TSX) scripts/image.ts

install: build
	@$(TSX) scripts/install.ts

uninstall: build
	@bin/hypershift uninstall

generate: set-up
	$(TSX) scripts/generate.ts

format: set-up
	$(BIN)/prettier --write --log-level warn .

# Compares content rather than dates, which every checkout changes.
set-up: node-version
	@$(WRITING) cat package.json package-lock.json | cmp -s - $(INSTALLED) || \
		{ echo npm ci && npm ci --include=dev && cat package.json package-lock.json > $(INSTALLED); }

root:
	@[ "$$(id -u)" = 0 ] || { echo 'error: the sandbox needs root. Run: $(WITH_SUDO)' >&2; exit 1; }

node-version:
	@command -v node > /dev/null && command -v npm > /dev/null || \
		{ echo 'error: node and npm are not both on the PATH. Install Node.js $(NODE_VERSIONS), with npm.' >&2; \
		echo 'If sudo hides the one that you have, run: $(WITH_SUDO)' >&2; exit 1; }
	@node -e 'var v = process.versions.node.split("."); v = v[0] * 1000 + +v[1]; process.exit(v >= 22012 || v >= 20019 && v < 21000 ? 0 : 1)' || \
		{ echo "error: Node.js $$(node --version) is not supported. Install $(NODE_VERSIONS)." >&2; exit 1; }
