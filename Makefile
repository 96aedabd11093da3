# build, test, generate and fuzz need only Go. .ci/run installs what the other checks need.

MODULES := . asm
FUZZTIME ?= 10s
WASM_TOOLCHAIN := go1.27.3

# The packages whose tests compare each tier with plain Go.
SIMD_PACKAGES := ./kernels/... ./engine/compute/... ./engine/fingerprint/... ./engine/classify/...

.PHONY: build test test-race test-interop test-purego test-tiers cross lint generate check-generated fuzz dist test-install clean

build:
	CGO_ENABLED=0 go build -trimpath -o rfprint ./cmd/rfprint

test:
	go test ./...

test-race:
	go test -race -short ./...

# Needs rtl_433, curl, and python3 with NumPy, SciPy and h5py.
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

# With -trimpath, these share their compiled packages with dist.
cross:
	GOOS=linux GOARCH=arm64 go vet -trimpath ./...
	GOOS=darwin GOARCH=arm64 go build -trimpath ./...
	GOOS=windows GOARCH=amd64 go build -trimpath ./...
	GOOS=js GOARCH=wasm go build ./engine/...
	CGO_ENABLED=0 go build -trimpath -tags nocuda -o .cache/static ./cmd/rfprint && ! ldd .cache/static

# The GPU back end: see docs/gpu.md.
.PHONY: test-cuda fatbin check-fatbin gpu-check
CUDA_HOME ?= $(patsubst %/bin/nvcc,%,$(shell command -v nvcc))
EMULATOR := $(CURDIR)/.cache/emulator
EMULATED := LD_LIBRARY_PATH=$(EMULATOR) go test -count=1
TOOLKIT = CGO_CFLAGS='-O2 -I$(CUDA_HOME)/targets/x86_64-linux/include' CGO_LDFLAGS=-L$(CUDA_HOME)/targets/x86_64-linux/lib/stubs
GPU_PACKAGES := ./kernels ./kernels/cuda ./engine/compute ./engine/fingerprint ./engine/classify ./engine/model
NVCC = cd kernels/cuda && $(CUDA_HOME)/bin/nvcc kernels.cu -std=c++17 -fmad=false -Werror all-warnings -fatbin -Xfatbin -compress-all \
	-gencode arch=compute_75,code=[sm_75,compute_75] -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90

# Needs g++. The gorgonia binding and the test against cuda.h also need CUDA 12's headers.
test-cuda:
	$(MAKE) -s -j2 -C kernels/cuda/emulator OUT=$(EMULATOR)
	CGO_ENABLED=0 $(EMULATED) -tags gpu,emulator -run GPU $(GPU_PACKAGES) ./cmd/rfprint
	CGO_ENABLED=0 $(EMULATED) -tags planted -run Planted ./kernels/cuda
ifeq ($(CUDA_HOME),)
	@echo 'without nvcc or CUDA_HOME, the gorgonia binding and cuda.h are not tested'
else
	$(TOOLKIT) $(EMULATED) -tags gpu,emulator,gorgonia -run GPU $(GPU_PACKAGES)
	$(TOOLKIT) go test -tags toolkit ./kernels/cuda
endif

# These need the nvcc that .ci/run installs.
fatbin:
	$(NVCC) -o kernels.fatbin

check-fatbin:
	mkdir -p .cache && $(NVCC) -o $(CURDIR)/.cache/kernels.fatbin
	cmp .cache/kernels.fatbin kernels/cuda/kernels.fatbin || { echo 'the fatbin is stale; run make fatbin' >&2; exit 1; }

# A bundle for a machine that has a GPU, but no Go and no network.
gpu-check:
	rm -rf dist/gpu-check && mkdir -p dist/gpu-check
	CGO_ENABLED=0 go test -c -tags gpu -ldflags '-s -w' -o dist/gpu-check/ $(GPU_PACKAGES) ./bench
	cp bench/gpu/check.sh bench/gpu/goals.awk bench/gpu/peers.py dist/gpu-check
	{ git describe --always --dirty; sha256sum kernels/cuda/kernels.fatbin; } >dist/gpu-check/build.txt
	tar -C dist -cJf dist/gpu-check.tar.xz gpu-check

# rfprint against its peers: see docs/performance.md. Needs micromamba and rtl_433.
.PHONY: bench
PEERS := .cache/peers
RECORDINGS ?= $(wildcard ../shared/captures/tyre-sensors)

bench: build $(PEERS)/installed
	PYTHONPATH=bench $(PEERS)/bin/python -m peers $(WORKLOADS) --rfprint rfprint \
		$(if $(BACKEND),--backend $(BACKEND)) $(if $(RECORDINGS),--recordings '$(RECORDINGS)')

$(PEERS)/installed: bench/peers/environment.yml
	rm -rf $(PEERS)
	micromamba create --quiet --yes --prefix '$(abspath $(PEERS))' --file $<
	touch $@

PYTHON_FILES = $(shell git ls-files '*.py')

# Needs golangci-lint, ruff, mypy and Node.js.
lint: lint-web
	for module in $(MODULES); do (cd $$module && go mod tidy -diff && golangci-lint run --allow-parallel-runners ./...) || exit; done
	$(if $(PYTHON_FILES),ruff check $(PYTHON_FILES) && ruff format --check $(PYTHON_FILES))
	$(if $(PYTHON_FILES),mypy --strict --ignore-missing-imports --explicit-package-bases $(PYTHON_FILES))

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

include wasm/web.mk

PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

# The licences of Go and of the libraries in the binary, which ask to go with it.
NOTICES = { echo "go $$(go env GOROOT)"; go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/rfprint | sort -u; } | \
	while read -r module folder; do printf '\n== %s\n\n' $$module; find "$$folder/" -maxdepth 2 -type f \( -iname '*LICENSE*' -o -name 'NOTICE*' \) -exec cat {} +; done

# Release archives: see docs/install.md. Needs Node.js and zip.
dist: web
	rm -rf dist/stage dist/rfprint-* && mkdir -p dist/stage/completions
	for shell in bash zsh fish powershell; do go run ./cmd/rfprint completion $$shell >dist/stage/completions/rfprint.$$shell || exit; done
	mv dist/stage/completions/rfprint.powershell dist/stage/completions/rfprint.ps1
	for platform in $(PLATFORMS); do \
		name=rfprint-$$platform && mkdir dist/stage/$$name && export CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} && \
		go build -trimpath -buildvcs=true -ldflags=-s -o dist/stage/$$name/ ./cmd/rfprint && \
		cp -r *.md LICENSE docs dist/stage/completions dist/web dist/stage/$$name && \
		$(NOTICES) >dist/stage/$$name/NOTICES.txt && \
		case $$platform in \
			windows-*) (cd dist/stage && zip -qr ../$$name.zip $$name) ;; \
			*) tar -czf dist/$$name.tar.gz -C dist/stage $$name ;; \
		esac || exit; \
	done
	rm -r dist/stage && cd dist && sha256sum rfprint-* >SHA256SUMS

# Needs qemu-user. The other two platforms differ from these only by processor.
test-install: PLATFORMS := linux-amd64 linux-arm64 darwin-arm64 windows-amd64
test-install: dist
	.ci/check-install

clean:
	rm -rf rfprint dist .cache
