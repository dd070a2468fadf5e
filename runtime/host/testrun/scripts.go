package testrun

import (
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// Scripts returns the project's own files through which a command runs its tests: the script that it starts, the
// settings file that it is given, and the scripts that these, its Makefile target or its npm script call in turn.
// Paths start at the command's folder. read returns nil for a file that does not exist.
func (in Invocation) Scripts(read func(path string) []byte) []string {
	_, words := unwrap(in.words, func(record.Launcher) bool { return true })
	if len(words) == 0 {
		return nil
	}
	finder := scriptFinder{read: read, drivers: map[string]bool{}}
	program := programName(words[0])
	if strings.Contains(words[0], "/") && in.Runner == nil {
		finder.add(words[0])
	}
	if slices.Contains(policy.Interpreters, program) && in.Runner == nil {
		if i := slices.IndexFunc(words[1:], func(word string) bool { return !isOption(word) }); i >= 0 {
			finder.add(words[1+i])
		}
	}
	text := strings.Join(words[1:], " ")
	switch program {
	case "make", "gmake", "just":
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile", "justfile", "Justfile"} {
			makefile, _ := codec.Text(read(name)) // One that is not text names no script.
			text += reachableText(makeDefinitions(makefile), words[1:])
		}
	case "npm", "pnpm", "yarn", "bun":
		text += reachableText(packageScripts(read("package.json")), append(words[1:len(words):len(words)], "pretest"))
	}
	finder.search(text)
	return finder.found
}

type scriptFinder struct {
	read  func(path string) []byte
	found []string
	// drivers remembers the answers of drivesTests.
	drivers map[string]bool
}

func (f *scriptFinder) add(file string) {
	file = path.Clean(file)
	if path.IsAbs(file) || slices.Contains(f.found, file) || len(f.found) >= policy.CheckScripts {
		return
	}
	content := f.read(file)
	if content == nil || slices.Contains(content[:min(len(content), 512)], 0) { // a compiled program is no script
		return
	}
	f.found = append(f.found, file)
	if isShellScript(file, content) {
		f.search(string(content))
	}
}

func isShellScript(file string, content []byte) bool {
	return strings.HasSuffix(file, ".sh") || pattern(`\A#!.*sh\b`).Match(content)
}

// search adds the files that a text names, if they look like a part of the testing. Any other may be the code itself.
func (f *scriptFinder) search(text string) {
	const settingsOption = `(?:^|\s)(?:-c|-f|--config|--config-file|--configuration|--require)[ =]([\w./-]+\.\w+)`
	for _, match := range pattern(settingsOption).FindAllStringSubmatch(text, policy.CheckScripts) {
		if !pattern(`\.(c|cc|cpp|go|rs)$`).MatchString(match[1]) {
			f.add(match[1])
		}
	}
	const namedForTesting = `(^|/)[\w.-]*(test|check|verify)[\w-]*\.(sh|py|[cm]?[jt]s|rb|pl|ps1)$|` +
		`(^|/)(scripts?|bin|ci|tools|hack)/[\w-]*(test|check|verify)[\w-]*$|(^|/)ci/.*\.sh$`
	for _, word := range pattern(`[\w./-]+`).FindAllString(text, -1) {
		// A file such as checkout.py or verify.js counts only among the scripts, or if it is named for testing.
		isAmongScripts := fits(word, `(^|/)(scripts?|ci|tools|hack)/|(\b|_)(check|verify)([_-].*|s)?\.sh$|test`, "")
		isNamed := isAmongScripts && pattern(namedForTesting).MatchString(word)
		if RoleOf(word) != RoleTest && (isNamed || strings.HasSuffix(word, ".sh") && f.drivesTests(word)) {
			f.add(word)
		}
	}
}

// drivesTests tells a shell script that runs tests, or gives a runner its options, from one that is being tested.
func (f *scriptFinder) drivesTests(file string) bool {
	file = path.Clean(file)
	if _, known := f.drivers[file]; known || path.IsAbs(file) || len(f.drivers) >= policy.CheckScripts {
		return f.drivers[file]
	}
	f.drivers[file] = false // for a script that calls itself
	for line := range strings.Lines(string(f.read(file))) {
		line, _, _ = strings.Cut(" "+line, " #")
		words := pattern(`[\w./-]+`).FindAllString(line, -1)
		for i, word := range words {
			if startsTesting(words[i:]) || strings.HasSuffix(word, ".sh") && f.drivesTests(word) {
				f.drivers[file] = true
				return true
			}
		}
	}
	return false
}

// startsTesting reports whether words start with a test command, a variable with its options, or a file of the tests.
func startsTesting(words []string) bool {
	if runner, _, _ := findRunner(words); runner != nil && runner.Kind == vocab.CommandKindTest {
		return true
	}
	if role := RoleOf(words[0]); strings.ContainsAny(words[0], "./") && role != RoleCode && role != RoleMixed {
		return true
	}
	return slices.ContainsFunc(policy.Runners, func(r record.Runner) bool { return r.OptionsVariable == words[0] })
}

func packageScripts(manifest []byte) map[string]string {
	object, _ := decodeObject(manifest)
	scripts, _ := object["scripts"].(map[string]any)
	return scriptTexts(scripts)
}

// makeDefinitions returns the text of each target and variable of a Makefile or a justfile.
func makeDefinitions(text string) map[string]string {
	lines := map[string][]string{}
	var names []string
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		if match := pattern(`^(\w[\w ./-]*?) *[:?+]*[:=](.*)`).FindStringSubmatch(line); match != nil {
			names, line = strings.Fields(match[1]), match[2]
		} else if strings.HasPrefix(line, ".") {
			names = nil
		}
		for _, name := range names {
			lines[name] = append(lines[name], line)
		}
	}
	definitions := map[string]string{}
	for name := range lines {
		definitions[name] = strings.Join(lines[name], "\n")
	}
	return definitions
}

// reachable returns the names among starts that are defined, and those that their definitions mention in turn.
func reachable(definitions map[string]string, starts []string) []string {
	var names []string
	seen := map[string]bool{}
	visit := func(words []string) {
		for _, word := range words {
			if _, isDefined := definitions[word]; isDefined && !seen[word] {
				seen[word] = true
				names = append(names, word)
			}
		}
	}
	visit(starts)
	for i := 0; i < len(names); i++ {
		visit(pattern(`[\w:./-]+`).FindAllString(definitions[names[i]], -1))
	}
	return names
}

func reachableText(definitions map[string]string, starts []string) string {
	var text strings.Builder
	for _, name := range reachable(definitions, starts) {
		text.WriteString("\n" + definitions[name])
	}
	return text.String()
}
