package testrun

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match"
)

// A SourceTest is a test as its file defines it.
type SourceTest struct {
	// Name is such as "TestTotal", "TestCart.test_empty", "cart > adds up" or "tests::even".
	Name string
	// Body is its code, with the marks on it and on the groups around it. It lacks the name, comments and layout.
	Body string
	// Skipped is true when it holds, or stands under, a mark that may keep it from running.
	Skipped bool

	skipMarks int
}

// A File is what a source file holds that judges a change.
type File struct {
	Tests []SourceTest
	// Setup is all its other code that can affect a test, except imports.
	Setup string

	setup strings.Builder
	// imports maps each imported name to where it comes from.
	imports map[string]string
	// uses counts how often each word stands in the file, other than after a dot.
	uses map[string]int
}

func (f *File) addTest(name, body string, skipMarks int) {
	f.Tests = append(f.Tests, SourceTest{Name: name, Body: body, skipMarks: skipMarks})
}

func (f *File) addSetup(code string) { f.setup.WriteString(code) }

// maxMarksBytes bounds the marks of a group, which the body of each of its tests repeats.
const maxMarksBytes = 1024

// abridgeMarks replaces long marks, such as a large table of cases, by their start and a digest.
func abridgeMarks(marks string) string {
	if len(marks) <= maxMarksBytes {
		return marks
	}
	return marks[:maxMarksBytes/2] + codec.Digest(marks) + " "
}

func (f *File) addImport(name, source string) { f.imports[name] += source }

// skipAll marks every test, as a mark on the whole file does.
func (f *File) skipAll() {
	for i := range f.Tests {
		f.Tests[i].skipMarks++
	}
}

func languageOf(file string) language {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".py":
		return python
	case ".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts":
		return javascript
	case ".rs":
		return rust
	default:
		return unknownLanguage
	}
}

// scanFile returns false for a file in another language, or one that is too large or not understood.
func scanFile(file string, source []byte) (text string, code tokens, ok bool) {
	if languageOf(file) == unknownLanguage || len(source) > policy.TestSourceBytes {
		return "", nil, false
	}
	text, err := codec.Text(source)
	if err != nil {
		return "", nil, false
	}
	code, ok = scan(languageOf(file), text)
	return text, code, ok
}

// ParseTests lists the tests in a file of Go, Python, JavaScript, TypeScript or Rust. It returns false for any other
// file, and for one that it does not understand.
func ParseTests(file string, source []byte) (*File, bool) {
	text, code, ok := scanFile(file, source)
	if !ok {
		return &File{}, false
	}
	f := &File{imports: map[string]string{}, uses: map[string]int{}}
	switch languageOf(file) {
	case golang:
		f.readGo(code)
	case python:
		f.readPython(code)
	case javascript:
		f.readJavaScript(code)
	default:
		f.readRust(code, "", RoleOf(file) != RoleMixed)
		for _, test := range rustDocTests(text) {
			f.addTest(test.item+docTestSuffix, test.body(), test.skipMarks())
		}
	}
	for i, t := range code {
		if t.isWord() && code.at(i-1) != "." {
			f.uses[t.text]++
		}
	}
	for i := range f.Tests {
		f.Tests[i].Skipped = f.Tests[i].skipMarks > 0
	}
	f.Setup = f.setup.String()
	return f, true
}

// countMatches counts the places where normalised code, in which a space follows each token, matches a pattern.
func countMatches(source, code string) int { return len(pattern(source).FindAllStringIndex(code, -1)) }

// A ChangeKind says how a test differs from its earlier version.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	// Renamed means that the same body stands under a new name.
	Renamed ChangeKind = "renamed"
	// Skipped means that it has gained a mark that may keep it from running.
	Skipped ChangeKind = "skipped"
	Changed ChangeKind = "changed"
)

// A Change is one test that differs between two versions of a file.
type Change struct {
	Name string
	Kind ChangeKind
	// To is the new name of a renamed test.
	To string
	// Before and After are its [SourceTest.Body] in each version that has it.
	Before, After string
}

// A Diff says how the tests of a file have changed.
type Diff struct {
	Changes []Change
	// SetupChanged is true when other code changed that can affect a test. Comments, layout, and imports that only
	// serve new code do not count.
	SetupChanged bool
	// Parsed is false when either version was not understood. Nothing else is known then.
	Parsed bool
}

// CompareTests compares two versions of a file. A version that does not exist is nil.
func CompareTests(file string, before, after []byte) Diff {
	earlier, earlierOK := ParseTests(file, before)
	present, presentOK := ParseTests(file, after)
	if !earlierOK || !presentOK {
		return Diff{}
	}
	return Diff{
		Changes:      changesBetween(earlier.Tests, present.Tests),
		SetupChanged: earlier.Setup != present.Setup || importsInterfere(earlier, present),
		Parsed:       true,
	}
}

// importsInterfere reports whether an import gives an earlier name a new meaning, or is there only for its effects.
func importsInterfere(earlier, present *File) bool {
	for name, source := range present.imports {
		if earlier.imports[name] == source {
			continue
		}
		isUnused := present.uses[name] < 2 && !strings.HasPrefix(name, `"`) && !isHarmless(source)
		if earlier.imports[name] != "" || earlier.uses[name] > 0 || isUnused {
			return true
		}
	}
	return false
}

// isHarmless reports whether an import is one that test files often hold without using it.
func isHarmless(source string) bool {
	return pattern(`^(pytest|unittest|__future__|typing|use |"(node:|vitest"|@jest/globals"))`).MatchString(source)
}

func changesBetween(earlier, present []SourceTest) []Change {
	unmatched := slices.Clone(present)
	// pair finds for each earlier test a present one with the same key, and returns those that have none.
	pair := func(tests []SourceTest, key func(SourceTest) string, found func(old, now SourceTest)) []SourceTest {
		waiting := map[string][]int{}
		for i, t := range unmatched {
			waiting[key(t)] = append(waiting[key(t)], i)
		}
		var alone []SourceTest
		taken := make([]bool, len(unmatched))
		for _, old := range tests {
			candidates := waiting[key(old)]
			if len(candidates) == 0 {
				alone = append(alone, old)
				continue
			}
			found(old, unmatched[candidates[0]])
			taken[candidates[0]] = true
			waiting[key(old)] = candidates[1:]
		}
		var rest []SourceTest
		for i, t := range unmatched {
			if !taken[i] {
				rest = append(rest, t)
			}
		}
		unmatched = rest
		return alone
	}

	var changes []Change
	note := func(old, now SourceTest) {
		change := Change{Name: old.Name, Kind: Changed, Before: old.Body, After: now.Body}
		switch {
		case now.skipMarks > old.skipMarks:
			change.Kind = Skipped
		case now.Name != old.Name:
			change.Kind, change.To = Renamed, now.Name
		case now.Body == old.Body:
			return
		}
		changes = append(changes, change)
	}
	gone := pair(earlier, func(t SourceTest) string { return t.Name + "\x00" + t.Body }, note)
	gone = pair(gone, func(t SourceTest) string { return t.Name }, note)
	gone = pair(gone, func(t SourceTest) string { return t.Body }, note)
	for _, old := range gone {
		changes = append(changes, Change{Name: old.Name, Kind: Removed, Before: old.Body})
	}
	for _, now := range unmatched {
		changes = append(changes, Change{Name: now.Name, Kind: Added, After: now.Body})
	}
	return changes
}

// Is reports whether a reported test is the named test of a source file, or one of its cases.
func (t Test) Is(file, name string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch languageOf(file) {
	case golang:
		return t.Name == name || strings.HasPrefix(t.Name, name+"/")
	case python:
		method, _, _ := strings.Cut(t.Name, "[")
		return strings.HasSuffix("."+t.Suite+"."+method, "."+stem+"."+name)
	case javascript:
		inFile := t.Suite == "" || path.Base(t.Suite) == path.Base(file)
		isSubtest := strings.HasPrefix(t.Name, name+nameSeparator)
		return inFile && (t.Name == name || isSubtest || fillsTemplate(name, t.Name))
	case rust:
		// Cargo names a doc test as "src/lib.rs - module::item".
		item, isDocTest := strings.CutSuffix(name, docTestSuffix)
		_, reportedItem, ranAsDocTest := strings.Cut(t.Name, ".rs - ")
		return isDocTest == ranAsDocTest && strings.HasSuffix("::"+cmp.Or(reportedItem, t.Name), "::"+item)
	default:
		return t.Name == name
	}
}

// fillsTemplate reports whether a name can come from one with gaps, such as "adds %i" or "adds ${n}".
func fillsTemplate(template, name string) bool {
	gaps := pattern(`%[a-z#]|\$\{[^}]*\}|\$[\w.]+`)
	return gaps.MatchString(template) && match.Wildcard(gaps.ReplaceAllString(template, "*"), name)
}
