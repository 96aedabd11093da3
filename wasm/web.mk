# The browser's site and its JavaScript package. The root Makefile includes this.

WEB := dist/web
PORT ?= 8080
NODE_TOOLS := wasm/node_modules/.package-lock.json

# Inlining only where samples flow, and the older encoding/json, keep a module small.
INLINED := math/... ./kernels $(addprefix ./engine/,burst classify compute fingerprint internal/dsp simulate)
WASM_BUILD := GOTOOLCHAIN=$(WASM_TOOLCHAIN) GOOS=js GOARCH=wasm GOEXPERIMENT=nojsonv2 \
	go build -trimpath -buildvcs=false -ldflags=-s -gcflags=all=-l $(INLINED:%=-gcflags=%=)

.PHONY: web web-serve test-web lint-web

$(NODE_TOOLS): wasm/package-lock.json
	cd wasm && npm ci --no-audit --no-fund

# Needs Node.js, whose tsc writes the package's types.
web: $(NODE_TOOLS)
	rm -rf $(WEB) && mkdir -p $(WEB)/module $(WEB)/page
	$(WASM_BUILD) -o $(WEB)/module/simd.wasm ./wasm/bridge
	$(WASM_BUILD) -tags purego -o $(WEB)/module/plain.wasm ./wasm/bridge
	go run ./wasm/pack $(WEB)/module/*.wasm
	cat "$$(GOTOOLCHAIN=$(WASM_TOOLCHAIN) go env GOROOT)/lib/wasm/wasm_exec.js" wasm/worker/files.js wasm/worker/worker.js >$(WEB)/module/worker.js
	cp wasm/module/*.js wasm/module/package.json LICENSE $(WEB)/module
	cp engine/report/blocks.css $(WEB)/module/plots.css
	cd wasm && npx tsc -p module
	cp wasm/page/*.js wasm/page/*.css $(WEB)/page
	cp wasm/page/index.html $(WEB)

web-serve: web
	go run ./wasm/serve -port $(PORT) $(WEB)

# Needs Chromium on the PATH, or in CHROMIUM.
test-web: web build
	cd wasm && npx playwright test

lint-web: $(NODE_TOOLS)
	GOOS=js GOARCH=wasm golangci-lint run --allow-parallel-runners ./wasm/bridge
	cd wasm && npx biome check --error-on-warnings && npx tsc
