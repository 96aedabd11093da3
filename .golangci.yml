version: "2"
run:
  build-tags: [interop, gpu, emulator, planted, toolkit]
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
