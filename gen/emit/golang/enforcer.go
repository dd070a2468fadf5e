package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
)

// enforcers refers to every symbol that a boundary names, in a function that is never called.
func (e *emitter) enforcers() {
	f := e.index("enforcers")
	f.Func().Id("_").Params().BlockFunc(func(g *jen.Group) {
		for _, b := range e.spec.Boundaries {
			symbols := slices.Concat(b.CLI.EnforcedBy, b.Plugin.EnforcedBy, b.Fanout.EnforcedBy)
			slices.Sort(symbols)
			for _, symbol := range slices.Compact(symbols) {
				pkg, name, _ := strings.Cut(symbol, ".")
				f.ImportName(runtimePath+pkg, path.Base(pkg))
				g.Id("_").Op("=").Qual(runtimePath+pkg, name).Comment(b.Name)
			}
		}
	})
}
