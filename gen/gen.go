// Package gen is omhgen: it loads a spec, runs the emitters, and writes or checks the result.
package gen

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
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
	"omh/gen/skillcheck"
	builtin "omh/spec"
)

// An emitter only reads the spec, so all can run at once.
type emitter func(*ir.Spec) (output.Files, error)

// Render returns every file that the spec in a folder generates, be it omh's own or a team's pack.
// With finished set, it also refuses placeholders and declarations that nothing uses.
func Render(repo fs.FS, finished bool) (output.Tree, error) {
	spec, err := load.Folder(repo)
	if err != nil {
		return output.Tree{}, err
	}
	prepare := prepareCatalog
	if spec.IsPack {
		prepare = preparePack
	}
	emitters, mistakes, err := prepare(spec, repo, finished)
	if err != nil {
		return output.Tree{}, err
	}
	tree := skill.Emit(spec)
	files := make([]output.Files, len(emitters))
	failures := make([]error, len(emitters))
	var wg sync.WaitGroup
	for i, emit := range emitters {
		wg.Go(func() { files[i], failures[i] = emit(spec) })
	}
	wg.Wait()
	for i, err := range failures {
		if more, inSpec := errors.AsType[ir.Errors](err); inSpec {
			mistakes = append(mistakes, more...)
		} else if err != nil {
			return output.Tree{}, err
		}
		maps.Copy(tree.Files, files[i])
	}
	markHostScripts(tree)
	return tree, mistakes.Err()
}

// markHostScripts makes a script executable in each host's plugin, if it is in skills/.
func markHostScripts(tree output.Tree) {
	for name := range tree.Files {
		if _, inside, found := strings.Cut(name, "/skills/"); found && strings.HasPrefix(name, "plugin_bundle/") {
			tree.Executable[name] = tree.Executable["skills/"+inside]
		}
	}
}

// prepareCatalog checks omh's own spec, and returns the emitters of all but its skills.
func prepareCatalog(spec *ir.Spec, repo fs.FS, finished bool) ([]emitter, ir.Errors, error) {
	rules, err := load.SkillRules(repo)
	if err != nil {
		return nil, nil, err
	}
	checker := skillcheck.New(rules, func(line string) string { return lint.Command(spec, line) })
	mistakes := slices.Concat(lint.Skills(spec, checker), lint.Sound(spec, repo))
	if finished {
		mistakes = slices.Concat(mistakes, lint.Placeholders(repo), lint.Finished(spec, repo))
	}
	if len(mistakes) > 0 {
		// Training takes long, so it waits. The mistakes in the router's examples can be found without it.
		readExamples := func(spec *ir.Spec) (output.Files, error) {
			_, err := router.InputOf(spec)
			return nil, err
		}
		return []emitter{readExamples}, mistakes, nil
	}
	train := func(spec *ir.Spec) (output.Files, error) { return router.Emit(spec, repo) }
	emitters := []emitter{train, golang.Emit, schema.Emit, plugin.Emit, hostplugin.Emit, docs.Emit, router.Thesaurus}
	return emitters, nil, nil
}

// preparePack does the same for a team's pack, with what the spec in this program says of Hermes and of omh.
func preparePack(spec *ir.Spec, repo fs.FS, finished bool) ([]emitter, ir.Errors, error) {
	rules, err := load.SkillRules(builtin.Repository)
	if err != nil {
		return nil, nil, err
	}
	mistakes := lint.Skills(spec, skillcheck.New(rules, checkBuiltinCommand))
	if finished {
		mistakes = append(mistakes, lint.Placeholders(repo)...)
	}
	if len(spec.Product.Hosts) == 0 || len(mistakes) > 0 {
		return nil, mistakes, nil
	}
	spec.HermesTools = rules.Tools
	spec.Tables = hostTables(spec.Product.Hosts)
	return []emitter{hostplugin.Emit}, nil, nil
}

var hostTableNames = []string{"AgentHosts", "HostTools"}

// builtinSpec takes half a second to load, so only a pack that needs it does that.
var builtinSpec = sync.OnceValue(func() *ir.Spec {
	spec, err := load.Commands(builtin.Repository, hostTableNames...)
	if err != nil {
		panic("omhgen was built from a spec with mistakes:\n" + err.Error())
	}
	return spec
})

func checkBuiltinCommand(line string) string { return lint.Command(builtinSpec(), line) }

// hostTables returns the rows of omh's tables that describe some coding agents.
func hostTables(hosts []string) (tables []*ir.Table) {
	isOther := func(row map[string]any) bool { return !slices.Contains(hosts, row["host"].(string)) }
	for _, name := range hostTableNames {
		table := *ir.Find(builtinSpec().Tables, name)
		table.Rows = slices.DeleteFunc(slices.Clone(table.Rows), isOther)
		tables = append(tables, &table)
	}
	return tables
}
