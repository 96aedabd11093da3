# build, test, generate and fuzz need only Go. .ci/run installs what the other checks need.

MODULES := . asm
FUZZTIME ?= 10s
WASM_TOOLCHAIN := go1.27.3

# The packages whose tests compare each tier with plain Go.
SIMD_PACKAGES := ./kernels/... ./engine/compute/... ./engine/fingerprint/... ./engine/classify/...

.PHONY: build test test-race test-interop test-purego test-tiers cross lint generate check-generated fuzz clean

build:
	go build -o rfprint ./cmd/rfprint

test:
	go test ./...

test-race:
	go test -race -short ./...

# Needs rtl_433, and python3 with NumPy, SciPy and h5py.
test-interop:
	go test -tags interop ./...

test-purego:
	go test -tags purego ./...

# Needs qemu-user and Node.js.
test-tiers:
	GOARCH=arm64 go test -short -exec qemu-aarch64 $(SIMD_PACKAGES)
	go test -short -exec 'qemu-x86_64 -cpu Haswell' $(SIMD_PACKAGES)
	go test -short -exec 'qemu-x86_64 -cpu Nehalem' ./kernels/...
	export GOTOOLCHAIN=$(WASM_TOOLCHAIN); \
	GOOS=js GOARCH=wasm go test -short -exec "bash $$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(SIMD_PACKAGES)

cross:
	GOOS=linux GOARCH=arm64 go vet ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=windows GOARCH=amd64 go build ./...
	GOOS=js GOARCH=wasm go build ./engine/...

PYTHON_FILES = $(shell git ls-files '*.py')

# Needs golangci-lint, ruff and mypy.
lint:
	for module in $(MODULES); do (cd $$module && golangci-lint run --allow-parallel-runners ./...) || exit; done
	$(if $(PYTHON_FILES),ruff check $(PYTHON_FILES) && ruff format --check $(PYTHON_FILES))
	$(if $(PYTHON_FILES),mypy --strict --ignore-missing-imports $(PYTHON_FILES))

generate:
	go generate ./...

# Compares the tree before and after, so that it also works with uncommitted changes.
check-generated:
	@state() { git ls-files -z --cached --others --exclude-standard | xargs -0 git hash-object; }; \
	before=$$(state) && $(MAKE) generate && test "$$before" = "$$(state)" || \
	{ git status --short; echo 'generated files were stale; commit the new ones' >&2; exit 1; }

fuzz:
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit; \
		done; \
	done

clean:
	rm -rf rfprint dist .cache
