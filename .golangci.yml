version: "2"
run:
  build-tags: [executors, extras, hermes]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # A failed write to a terminal or a failed close of a file that was only read leaves nothing to do.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close, (*os.File).Close]
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    generated: disable
    rules:
      # Its tables hold words of seven languages.
      - path: ^generated/
        linters: [misspell]
      - path: _test\.go
        linters: [revive]
        text: "exported|package-comments"
formatters:
  enable: [gofmt]
