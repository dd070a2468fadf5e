package testrun

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/generated/vocab"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// Narrow returns a command that runs, of all that argv runs, only the tests that some files can affect. It will run in
// the absolute folder dir, where the paths of the files start. Narrow returns false if the command must run whole,
// and no command if none of these tests is there.
func Narrow(argv []string, dir string, files []string) ([]string, bool) {
	in := Recognise(argv)
	in.Dir = dir
	if !in.IsTest() {
		return argv, false
	}
	var narrowed []string
	var ok bool
	switch {
	case in.Runner.Format == vocab.TestFormatGo:
		narrowed, ok = in.narrowGo(files)
	case !in.Unnarrowed || in.measuresCoverage():
	case slices.Contains(in.Runner.ProjectFiles, "Makefile"):
		narrowed, ok = in.narrowMakeTarget(files)
	case in.Runner.Scripted:
		narrowed, ok = in.narrowPackageScript(files)
	default:
		narrowed, ok = in.narrowToFiles(files)
	}
	if !ok {
		return argv, false
	}
	return narrowed, true
}

// measuresCoverage reports whether a part of the tests might fail the run for covering too little.
func (in Invocation) measuresCoverage() bool {
	asks := slices.ContainsFunc(in.Args, func(arg string) bool { return strings.HasPrefix(arg, "--cov") })
	return asks || in.settingsMention(`fail.under|coverageThreshold|thresholds`)
}

func (in Invocation) holds(file string) bool { return disk.Exists(filepath.Join(in.Dir, file)) }

func (in Invocation) narrowGo(files []string) ([]string, bool) {
	from, to := in.goPackages()
	if from == to || in.hasOption([]string{}, "C") {
		return nil, false
	}
	isGiven := func(folder string) bool {
		return slices.ContainsFunc(in.words[from:to], func(given string) bool {
			top, withBelow := strings.CutSuffix(given, "/...")
			top = path.Clean(top)
			return top == folder || withBelow && within(folder, top) && in.goReaches(top, folder)
		})
	}
	var packages []string
	for _, file := range files {
		owner, _, isData := strings.Cut("./"+file, "/testdata/")
		switch {
		case strings.HasPrefix(file, "../") || !isData && !strings.HasSuffix(file, "_test.go"):
			return nil, false // any package may use it
		case !isData:
			owner = "./" + path.Dir(file)
		}
		owner = path.Clean(owner)
		hasTests := anyFileMatches(filepath.Join(in.Dir, owner), []string{"*_test.go"}, "")
		switch {
		case isData && (!hasTests || in.words[from] != "./..."):
			return nil, false
		case !hasTests || !isGiven(owner):
		case isData: // the packages below may read it as ../testdata
			packages = append(packages, "./"+path.Join(owner, "..."))
		default:
			packages = append(packages, strings.TrimSuffix("./"+owner, "/."))
		}
	}
	if len(packages) == 0 {
		return nil, true
	}
	slices.Sort(packages)
	return slices.Concat(in.words[:from], slices.Compact(packages), in.words[to:]), true
}

// goPackages returns where the words of `go test` name its packages: as ./..., or as folders at their end.
func (in Invocation) goPackages() (from, to int) {
	if at := slices.Index(in.words, "./..."); at >= 0 {
		return at, at + 1
	}
	from, to = len(in.words), len(in.words)
	for from > in.runnerEnd && strings.HasPrefix(in.words[from-1], "./") {
		from--
	}
	// Each word before must be an option with its value, or it may name a package too.
	for i := in.runnerEnd; i < from; i++ {
		switch word := in.words[i]; {
		case word == "-run" || word == "-skip" || slices.Contains(in.Runner.Neutral, word+"="):
			if i++; i == from {
				return 0, 0
			}
		case !isOption(word), word != "-short" && !lists(in.Runner.Neutral, word) && !strings.Contains(word, "="):
			return 0, 0
		}
	}
	return from, to
}

// goReaches reports whether top/... takes in a folder below it. It stops at other modules, and at hidden and vendored
// folders.
func (in Invocation) goReaches(top, folder string) bool {
	for ; folder != top; folder = path.Dir(folder) {
		isPassedOver := match.AnyWildcard([]string{".*", "_*", "vendor"}, path.Base(folder))
		if isPassedOver || in.holds(path.Join(folder, "go.mod")) {
			return false
		}
	}
	return true
}

// narrowMakeTarget narrows `make test` where the target is one plain command, which then runs without make.
func (in Invocation) narrowMakeTarget(files []string) ([]string, bool) {
	makefiles := slices.DeleteFunc(glob(in.Dir, "*akefile"), func(name string) bool {
		return !slices.Contains(in.Runner.ProjectFiles, name)
	})
	if len(in.words) != 2 || len(makefiles) != 1 {
		return nil, false
	}
	text := readText(filepath.Join(in.Dir, makefiles[0]))
	// These can change the environment of a recipe, or add to its target.
	const beyondRecipe = `(?m)^ *(-?s?include|export|unexport|override|ifn?eq|ifn?def|` +
		`\.(ONESHELL|IGNORE|EXPORT_ALL_VARIABLES)|\S*(PATH|FLAGS|SHELL))\b`
	recipe := pattern(`\A\s*?\n\t@?(.+)\s*\z`).FindStringSubmatch(makeDefinitions(text)[in.words[1]])
	if recipe == nil || pattern(beyondRecipe).MatchString(text) || strings.Contains(recipe[1], "$") {
		return nil, false
	}
	words, err := shell.Split(recipe[1])
	if err != nil || !Recognise(words).IsTest() || Recognise(words).Runner.Scripted {
		return nil, false
	}
	return Narrow(words, in.Dir, files)
}

// narrowPackageScript narrows `npm test` where the script is one whole run of a runner that takes files last.
func (in Invocation) narrowPackageScript(files []string) ([]string, bool) {
	if !slices.Equal(in.Runner.ProjectFiles, []string{"package.json"}) || len(in.Args) > 0 {
		return nil, false
	}
	words, err := shell.Split(packageScripts([]byte(readText(filepath.Join(in.Dir, "package.json"))))["test"])
	if err != nil || !Recognise(words).IsTest() || Recognise(words).Runner.Scripted {
		return nil, false
	}
	narrowed, ok := Narrow(words, in.Dir, files)
	if narrowed == nil || !ok {
		return nil, ok
	}
	if len(narrowed) < len(words) || !slices.Equal(narrowed[:len(words)], words) {
		return nil, false
	}
	added := narrowed[len(words):]
	if slices.ContainsFunc(in.words, func(word string) bool { return programName(word) == "npm" }) {
		added = append([]string{"--"}, added...)
	}
	return slices.Concat(in.words, added), true
}

func (in Invocation) narrowToFiles(changed []string) ([]string, bool) {
	files, ok := in.standaloneTests(changed)
	if !ok || len(files) == 0 {
		return nil, ok
	}
	whole := slices.Clone(in.words[:in.runnerEnd])
	for _, arg := range in.words[in.runnerEnd:] {
		if folder := path.Clean(arg); folder != "." && folder != in.Suite {
			whole = append(whole, arg)
		}
	}
	switch in.Runner.Format {
	case vocab.TestFormatPytest:
		return append(whole, files...), !slices.ContainsFunc(files, in.pytestMayLeaveOut)
	case vocab.TestFormatVitest:
		return append(whole, files...), true
	case vocab.TestFormatNode:
		return append(whole, files...), !slices.ContainsFunc(files, nodeLeavesOut)
	case vocab.TestFormatJest:
		return slices.Concat(in.words, []string{"--runTestsByPath"}, files), true
	case vocab.TestFormatUnittest:
		// A pattern keeps the way in which the tests are found and imported.
		argv := slices.Clone(in.words)
		for _, file := range files {
			argv = append(argv, "-k", strings.TrimSuffix(path.Base(file), "py"))
		}
		return argv, true
	case vocab.TestFormatCargo:
		var targets []string
		for _, file := range files {
			targets = append(targets, "--test", strings.TrimSuffix(path.Base(file), ".rs"))
		}
		notATarget := func(file string) bool { return path.Dir(file) != "tests" }
		return slices.Insert(slices.Clone(in.words), in.runnerEnd, targets...), !slices.ContainsFunc(files, notATarget)
	default:
		return nil, false
	}
}

// standaloneTests returns the test files that stand for some changed files, less those that are not there.
// It returns false if one of the changed files may affect other tests.
func (in Invocation) standaloneTests(changed []string) (files []string, ok bool) {
	for _, file := range changed {
		if dir, snapshot, isSnapshot := strings.Cut(file, "__snapshots__/"); isSnapshot {
			file = dir + strings.TrimSuffix(snapshot, ".snap")
		}
		if RoleOf(file) != RoleTest || strings.HasPrefix(file, "../") || isOption(file) || in.isUsedByNeighbour(file) {
			return nil, false
		}
		if !in.holds(file) || in.Suite != "" && !within(file, in.Suite) {
			continue
		}
		source, _ := ParseTests(file, []byte(readText(filepath.Join(in.Dir, file))))
		if len(source.Tests) == 0 || languageOf(file) != languageOfFormat(in.Runner.Format) {
			return nil, false // a helper, or the test of another runner
		}
		files = append(files, file)
	}
	slices.Sort(files)
	return slices.Compact(files), true
}

func languageOfFormat(format vocab.TestFormat) language {
	switch format {
	case vocab.TestFormatPytest, vocab.TestFormatUnittest:
		return python
	case vocab.TestFormatNode, vocab.TestFormatJest, vocab.TestFormatVitest:
		return javascript
	case vocab.TestFormatCargo:
		return rust
	default:
		return unknownLanguage
	}
}

// isUsedByNeighbour reports whether another file in the same folder may import a test file, as one with a base class.
func (in Invocation) isUsedByNeighbour(file string) bool {
	dir, name := filepath.Split(filepath.Join(in.Dir, file))
	stem := strings.TrimSuffix(name, path.Ext(name))
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if entry.Name() == name || languageOf(entry.Name()) != languageOf(name) {
			return false
		}
		for line := range strings.Lines(readText(filepath.Join(dir, entry.Name()))) {
			if strings.Contains(line, stem) && pattern(`\b(import|from|require|mod)\b`).MatchString(line) {
				return true
			}
		}
		return false
	})
}

// pytestMayLeaveOut reports whether a whole run might not reach a file, which pytest would run if it were named.
func (in Invocation) pytestMayLeaveOut(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	outsideTestPaths := in.Suite == "" && in.settingsMention("testpaths") &&
		!in.settingsMention(`testpaths[^=]*=[^=]*\b`+regexp.QuoteMeta(top)+`\b[^/]`)
	return outsideTestPaths || !match.AnyWildcard(in.Runner.TestFiles, path.Base(file)) ||
		in.settingsMention(`--ignore|norecursedirs|python_files`)
}

// nodeLeavesOut reports whether `node --test` might not find a file by itself.
func nodeLeavesOut(file string) bool {
	isNamedAsTest := match.AnyWildcard([]string{"test.*", "*.test.*", "*-test.*", "*_test.*"}, path.Base(file))
	return !match.AnyWildcard([]string{".js", ".cjs", ".mjs"}, path.Ext(file)) ||
		!isNamedAsTest && !strings.Contains("/"+file, "/test/")
}
