version: "2"
run:
  build-tags: [executors, extras, hermes, hosts]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # A failed write to a terminal or a failed close of a file that was only read leaves nothing to do.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close, (*os.File).Close]
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [cancelled, mosquitto]
  exclusions:
    generated: disable
    rules:
      # Its tables hold words of seven languages, and a row is as long as its text.
      - path: ^generated/
        linters: [misspell, lll]
      - path: _test\.go
        linters: [revive]
        text: "exported|package-comments"
formatters:
  enable: [gofmt]
