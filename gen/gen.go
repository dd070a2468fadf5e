// Package gen is omhgen: it loads the spec, runs every emitter, and writes or checks the result.
package gen

import (
	"errors"
	"io/fs"
	"maps"
	"sync"

	"omh/gen/emit/docs"
	"omh/gen/emit/golang"
	"omh/gen/emit/hostplugin"
	"omh/gen/emit/plugin"
	"omh/gen/emit/router"
	"omh/gen/emit/schema"
	"omh/gen/emit/skill"
	"omh/gen/ir"
	"omh/gen/lint"
	"omh/gen/load"
	"omh/gen/output"
)

// An emitter only reads the spec, so all can run at once.
type emitter func(*ir.Spec) (output.Files, error)

// Render returns every file that a repository's spec generates, keyed by its path.
// With finished set, it also refuses placeholders and declarations that nothing uses.
func Render(repo fs.FS, finished bool) (output.Tree, error) {
	spec, err := load.Spec(repo)
	if err != nil {
		return output.Tree{}, err
	}
	mistakes := lint.Sound(spec, repo)
	if finished {
		mistakes = append(mistakes, lint.Finished(spec, repo)...)
	}
	emitters := []emitter{func(spec *ir.Spec) (output.Files, error) { return router.Emit(spec, repo) }}
	if len(mistakes) == 0 { // otherwise only the router's own mistakes are still of interest
		emitters = append(emitters, golang.Emit, schema.Emit, skill.Emit, plugin.Emit, hostplugin.Emit,
			docs.Emit, router.Thesaurus)
	}
	files, errs := make([]output.Files, len(emitters)), make([]error, len(emitters))
	var wg sync.WaitGroup
	for i, emit := range emitters {
		wg.Go(func() { files[i], errs[i] = emit(spec) })
	}
	wg.Wait()
	all := output.Files{}
	for i, err := range errs {
		if more, inSpec := errors.AsType[ir.Errors](err); inSpec {
			mistakes = append(mistakes, more...)
		} else if err != nil {
			return output.Tree{}, err
		}
		maps.Copy(all, files[i])
	}
	return output.Tree{Files: all}, mistakes.Err()
}
