// Package lint holds the checks that look across the whole spec, and at the repository around it.
package lint

import (
	"io/fs"

	"omh/gen/ir"
)

// Placeholder marks the text that `omhgen new` leaves for its user to replace.
const Placeholder = "TODO" + "(omhgen)"

type linter struct {
	spec *ir.Spec
	repo fs.FS
	errs ir.Errors
}

// Sound returns the mistakes that stop generation.
func Sound(spec *ir.Spec, repo fs.FS) ir.Errors {
	l := &linter{spec: spec, repo: repo}
	l.machines()
	l.budgets()
	l.mentions()
	l.tests()
	return l.errs
}

// Finished returns what is normal in the middle of a change and wrong at its end: declarations that
// nothing uses yet, messages that name a command which is not there, and stored formats that would not open.
func Finished(spec *ir.Spec, repo fs.FS) ir.Errors {
	l := &linter{spec: spec, repo: repo}
	l.unused()
	l.goStrings()
	l.storedFormats()
	l.boundaries()
	return l.errs
}

// files calls visit with the text of each file below a folder.
func (l *linter) files(dir string, visit func(name, text string)) {
	// A folder that is not there has no files.
	_ = fs.WalkDir(l.repo, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if data, err := fs.ReadFile(l.repo, name); err == nil {
				visit(name, string(data))
			}
		}
		return nil
	})
}
