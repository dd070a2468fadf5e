// Package gen is omhgen: it loads the spec, runs every emitter, and writes or checks the result.
package gen

import (
	"errors"
	"io/fs"
	"maps"

	"omh/gen/emit/docs"
	"omh/gen/emit/golang"
	"omh/gen/emit/plugin"
	"omh/gen/emit/router"
	"omh/gen/emit/schema"
	"omh/gen/emit/skill"
	"omh/gen/ir"
	"omh/gen/lint"
	"omh/gen/load"
	"omh/gen/output"
)

// Render returns every file that a repository's spec generates, keyed by its path.
// With finished set, it also refuses placeholders and declarations that nothing uses.
func Render(repo fs.FS, finished bool) (output.Files, error) {
	spec, err := load.Spec(repo)
	if err != nil {
		return nil, err
	}
	mistakes := lint.Sound(spec, repo)
	if finished {
		mistakes = append(mistakes, lint.Finished(spec, repo)...)
	}
	model := func(spec *ir.Spec) (output.Files, error) { return router.Emit(spec, repo) }
	all := output.Files{}
	for _, emit := range []func(*ir.Spec) (output.Files, error){golang.Emit, schema.Emit, skill.Emit, plugin.Emit, docs.Emit, model} {
		files, err := emit(spec)
		if more, inSpec := errors.AsType[ir.Errors](err); inSpec {
			mistakes = append(mistakes, more...)
		} else if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, mistakes.Err()
}
