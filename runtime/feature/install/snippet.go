package install

import (
	_ "embed"
	"errors"
	"fmt"
	"os"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

//go:embed snippet.md
var guidance string

// Snippet implements op.InstallHandler.
func (Area) Snippet(w *env.Writer, args *op.SnippetArgs) (*record.Snippet, error) {
	if args.Output == "" || args.DryRun {
		return &record.Snippet{Text: guidance}, nil
	}
	path := w.Abs(args.Output)
	present, err := disk.Head(path, int64(len(guidance))+1)
	switch {
	case errors.Is(err, os.ErrNotExist):
		err = store.WriteFile(path, []byte(guidance), 0o644)
	case err == nil && string(present) != guidance:
		err = fmt.Errorf("%s exists already; to add to it, redirect `omh snippet` with >>", path)
	}
	return &record.Snippet{Output: path}, err
}
