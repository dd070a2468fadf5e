package testrun

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/host/shell"
	"omh/runtime/kit/match"
)

// A proposal is a hint that the files of one folder bear out.
type proposal struct {
	*record.CheckHint
	// folder starts at the root, and file at the folder.
	folder, file string
	// script is the text of the target or script that it runs, with those that it calls.
	script string
}

// Propose returns the checks that the files in root show: its own tests and lint, and the tests of each subproject
// that these do not reach. It runs nothing, and proposes no command that is known to rewrite files.
func Propose(root string) []record.DeclaredCheck {
	taken := newProjectFolder(root, ".").proposals()
	for _, folder := range subprojects(root) {
		for _, p := range newProjectFolder(root, folder).proposals() {
			reaches := func(outer proposal) bool { return outer.reaches(root, p) }
			isEmptyModule := p.Toolchain == "go" && !holdsGoTests(filepath.Join(root, folder))
			if p.isTest() && !isEmptyModule && !slices.ContainsFunc(taken, reaches) {
				taken = append(taken, p)
			}
		}
	}
	// A lint alone would make an untested tree read as verified.
	if !slices.ContainsFunc(taken, proposal.isTest) {
		return nil
	}
	var checks []record.DeclaredCheck
	for _, p := range taken {
		check := record.DeclaredCheck{Name: p.nameAmong(checks), Command: p.command(root)}
		if p.folder != "." {
			check.Dir = p.folder
		}
		checks = append(checks, check)
	}
	return checks
}

func (p proposal) isTest() bool { return p.Kind == vocab.CommandKindTest }

// reaches reports whether a check runs the tests of a project in a folder below it.
func (p proposal) reaches(root string, inner proposal) bool {
	if !p.isTest() || p.folder == inner.folder || !within(inner.folder, p.folder) {
		return false
	}
	if slices.Contains(pattern(`[\w.-]+`).FindAllString(p.script, -1), path.Base(inner.folder)) {
		return true
	}
	const reachesAllPackages = `\s(-r|--recursive|-ws|--workspaces|--filter)\b|\b(turbo|nx|lerna|workspaces)\b|` +
		`(?m)(^|&& )(jest|vitest|vitest run|node --test)( -\S+)*\s*($|&&)`
	switch inner.Toolchain {
	case "node":
		return fits(p.script, reachesAllPackages, "") || p.Toolchain == "node" && p.Script == ""
	case "cargo":
		isWorkspace := fits(readText(filepath.Join(root, p.folder, "Cargo.toml")), `(?m)^\[workspace`, "")
		return p.Toolchain == "cargo" && p.CoversBelow || isWorkspace && fits(p.script, `(?i)cargo`, "")
	default:
		return p.CoversBelow && p.Toolchain == inner.Toolchain
	}
}

func (p proposal) command(root string) []string {
	words, _ := shell.Split(p.Command) // a test shows that each hint is a plain command
	if i := slices.Index(words, "FILE"); i >= 0 {
		words[i] = p.file
	}
	if runtime.GOOS == "windows" {
		if words[0] == "python3" {
			words[0] = "python" // python3 is often only a link to the Microsoft Store there
		}
		return words
	}
	isPlainPython := words[0] == "python3" || words[0] == "pytest"
	if isPlainPython && len(glob(filepath.Join(root, p.folder), "src/*/__init__.py")) > 0 {
		// Otherwise the tests would import an installed copy of the package, or none.
		words = append([]string{"env", "PYTHONPATH=src"}, words...)
	}
	return words
}

// maxNameBytes leaves room for a toolchain and a number in the name of a check.
const maxNameBytes = 48

// nameAmong returns a name, such as test-backend, that no earlier check has.
func (p proposal) nameAmong(earlier []record.DeclaredCheck) string {
	name := string(p.Kind)
	if p.folder != "." {
		name += "-" + pattern(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(p.folder), "-")
		name = strings.TrimRight(name[:min(len(name), maxNameBytes)], "-")
	}
	isTaken := func(name string) bool {
		return slices.ContainsFunc(earlier, func(c record.DeclaredCheck) bool { return c.Name == name })
	}
	if isTaken(name) && p.Toolchain != "" {
		name += "-" + p.Toolchain
	}
	unique := name
	for n := 2; isTaken(unique); n++ {
		unique = name + "-" + strconv.Itoa(n)
	}
	return unique
}

// A projectFolder is one folder in which hints are looked for. Many hints ask about the same files.
type projectFolder struct {
	root, folder string
	names        []string
	texts        map[string]string
}

func newProjectFolder(root, folder string) projectFolder {
	f := projectFolder{root: root, folder: folder, texts: map[string]string{}}
	entries, _ := os.ReadDir(filepath.Join(root, folder))
	for _, entry := range entries {
		f.names = append(f.names, entry.Name())
	}
	return f
}

// maxFilesRead bounds how many files of one pattern, such as tests/test_*.py, are read.
const maxFilesRead = 20

// find returns the files that match a pattern, in which * matches within a name.
func (f projectFolder) find(wanted string) []string {
	first, _, isBelow := strings.Cut(wanted, "/")
	var found []string
	for _, name := range f.names {
		if match.Wildcard(first, name) {
			found = append(found, name)
		}
	}
	if isBelow && len(found) > 0 {
		found = glob(filepath.Join(f.root, f.folder), wanted)
	}
	return found[:min(len(found), maxFilesRead)]
}

func (f projectFolder) text(file string) string {
	if _, ok := f.texts[file]; !ok {
		f.texts[file] = readText(filepath.Join(f.root, f.folder, file))
	}
	return f.texts[file]
}

// proposals returns the first hint of each kind and toolchain that the folder bears out.
func (f projectFolder) proposals() []proposal {
	var taken []proposal
	for i := range policy.CheckHints {
		hint := &policy.CheckHints[i]
		standsFor := func(p proposal) bool {
			return p.Kind == hint.Kind && (p.Toolchain == "" || p.Toolchain == hint.Toolchain)
		}
		if slices.ContainsFunc(taken, standsFor) {
			continue
		}
		if p, ok := f.bearsOut(hint); ok {
			taken = append(taken, p)
		}
	}
	return taken
}

func (f projectFolder) bearsOut(hint *record.CheckHint) (proposal, bool) {
	var files []string
	for _, wanted := range hint.Files {
		files = append(files, f.find(wanted)...)
	}
	if len(files) == 0 || hint.Beside != "" && len(f.find(hint.Beside)) == 0 || !f.hasLock(hint.Lock) {
		return proposal{}, false
	}
	for _, file := range files {
		if !fits(f.text(file), hint.Matching, hint.Unless) {
			continue
		}
		p := proposal{CheckHint: hint, folder: f.folder, file: file}
		if hint.Script == "" {
			return p, true
		}
		script, isDefined := f.script(file, hint.Script)
		if isDefined && fits(script, hint.ScriptMatching, hint.ScriptUnless) && !isUnfit(script) {
			p.script = script
			return p, true
		}
	}
	return proposal{}, false
}

func (f projectFolder) hasLock(lock string) bool {
	if lock == "" || len(f.find(lock)) > 0 {
		return true
	}
	for above := f.folder; above != "."; {
		above = path.Dir(above)
		if len(glob(filepath.Join(f.root, above), lock)) > 0 {
			return true
		}
	}
	return false
}

// script returns the text of a target or a script, with those that it calls and the shell scripts that these run.
func (f projectFolder) script(file, name string) (text string, isDefined bool) {
	definitions := makeDefinitions(f.text(file))
	if path.Ext(file) == ".json" {
		definitions = packageScripts([]byte(f.text(file)))
	}
	_, isDefined = definitions[name]
	text = reachableText(definitions, []string{name, "pre" + name, "post" + name})
	for _, called := range pattern(`[\w./-]+\.sh\b`).FindAllString(text, maxFilesRead) {
		text += "\n" + f.text(called)
	}
	return text, isDefined
}

// isUnfit reports whether a script holds a command that rewrites files or never ends.
func isUnfit(script string) bool {
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
		command, _, _ = strings.Cut(command, "#")
		isIt := func(row record.UnfitCommand) bool { return fits(command, row.Pattern, row.Unless) }
		if !fits(command, `^\s*@?(echo|printf) `, "") && slices.ContainsFunc(policy.UnfitCommands, isIt) {
			return true
		}
	}
	return false
}
