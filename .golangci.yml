version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
