package testrun

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match"
)

// WithTestsOf crosses two versions of a file whose role is [RoleMixed]: it returns code, with the parts that judge a
// change taken from tests. Where these parts are equal, as after a version bump, it returns code itself.
// A version that does not exist is nil. If either is not understood, it returns tests.
func WithTestsOf(file string, code, tests []byte) []byte {
	if bytes.Equal(code, tests) || code == nil && languageOf(file) == rust {
		return code
	}
	var crossed string
	var ok bool
	row := policy.MixedFilesRow(path.Base(file))
	switch {
	case row == nil:
		crossed, ok = crossSource(file, code, tests)
	case row.Scripts != "":
		crossed, ok = crossJSON(row, code, tests)
	default:
		crossed, ok = crossSections(row, code, tests)
	}
	switch {
	case ok && crossed == unchanged:
		return code
	case ok && code != nil:
		return []byte(crossed)
	default:
		return tests
	}
}

// unchanged is what the functions that cross two versions return when there is nothing to take over.
const unchanged = "\x00"

// crossSource crosses a file of Rust, or Vite's settings.
func crossSource(file string, code, tests []byte) (string, bool) {
	codeText, codeTokens, codeOK := scanFile(file, code)
	testsText, testsTokens, testsOK := scanFile(file, tests)
	if !codeOK || !testsOK {
		// Most of such a file is code, so it must not be replaced as a whole.
		return unchanged, true
	}
	findParts, docTests := viteTestParts, ""
	if languageOf(file) == rust {
		findParts, docTests = rustTestParts, missingDocTests(codeText, testsText)
	}
	own, others := findParts(codeTokens), findParts(testsTokens)
	if docTests == "" && slices.EqualFunc(own, others, func(a, b tokens) bool { return a.String() == b.String() }) {
		return unchanged, true
	}
	codeText += docTests
	var taken strings.Builder
	for _, part := range others {
		taken.WriteString(testsText[part[0].start:part[len(part)-1].end] + "\n")
	}
	if len(own) == 0 {
		return codeText + "\n" + taken.String(), languageOf(file) == rust
	}
	var crossed strings.Builder
	at := 0
	for _, part := range own {
		crossed.WriteString(codeText[at:part[0].start])
		at = part[len(part)-1].end
	}
	if len(others) == 0 && languageOf(file) != rust {
		taken.WriteString("test: {}")
	}
	return crossed.String() + taken.String() + codeText[at:], true
}

func rustTestParts(code tokens) []tokens {
	var parts []tokens
	for _, item := range rustItems(code) {
		if item.onlyForTests() {
			parts = append(parts, item.all)
		}
	}
	return parts
}

// viteTestParts returns the first `test: {...}`.
func viteTestParts(code tokens) []tokens {
	for i := range code {
		if code.at(i) == "test" && code.at(i+1) == ":" && code.at(i+2) == "{" {
			return []tokens{code[i:code.next(i+2)]}
		}
	}
	return nil
}

// decodeObject reads a JSON object. No bytes give an empty one.
func decodeObject(data []byte) (map[string]any, bool) {
	object := map[string]any{}
	text, err := codec.Text(data)
	if err == nil && len(data) > 0 {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&object)
	}
	return object, err == nil && object != nil
}

func crossJSON(row *record.MixedFile, code, tests []byte) (string, bool) {
	own, ownOK := decodeObject(code)
	other, otherOK := decodeObject(tests)
	if !ownOK || !otherOK {
		return "", false
	}
	changed := takeKeys(own, other, row.Keys)
	ownScripts, _ := own[row.Scripts].(map[string]any)
	otherScripts, _ := other[row.Scripts].(map[string]any)
	if ownScripts == nil {
		ownScripts = map[string]any{}
	}
	// A script that only one version has, and that no shared test script calls, changes no earlier test.
	names := testScripts(otherScripts)
	for _, name := range names {
		names = append(names, "pre"+name, "post"+name)
	}
	if takeKeys(ownScripts, otherScripts, names) {
		own[row.Scripts], changed = ownScripts, true
	}
	if !changed {
		return unchanged, true
	}
	crossed, err := json.MarshalIndent(own, "", "  ")
	return string(crossed) + "\n", err == nil
}

// takeKeys makes some keys of own what they are in other, and reports whether any differed.
func takeKeys(own, other map[string]any, keys []string) (changed bool) {
	for _, key := range keys {
		if reflect.DeepEqual(own[key], other[key]) {
			continue
		}
		changed = true
		own[key] = other[key]
		if other[key] == nil {
			delete(own, key)
		}
	}
	return changed
}

// testScripts returns the names of the scripts that test, and of those that they call. A build is part of the code.
func testScripts(scripts map[string]any) []string {
	texts := scriptTexts(scripts)
	var starts []string
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if fits(name, `(^|[^a-z]|pre|post)(tests?|spec|check|verify|ci|e2e|unit)($|[^a-z])`, "") {
			starts = append(starts, name)
		}
	}
	isBuild := func(name string) bool { return strings.HasPrefix(name, "build") }
	return slices.DeleteFunc(reachable(texts, starts), isBuild)
}

func scriptTexts(scripts map[string]any) map[string]string {
	texts := map[string]string{}
	for name, script := range scripts {
		if text, isText := script.(string); isText {
			texts[name] = text
		} else if list, err := json.Marshal(script); err == nil { // Composer allows a list of commands
			texts[name] = string(list)
		}
	}
	return texts
}

// A setting is a section's heading, or a key with its value, in a TOML or INI file.
type setting struct {
	section string
	// key is empty for a heading.
	key  string
	text string
}

func splitSettings(text string) []setting {
	var settings []setting
	section, depth, inString := "", 0, false
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(pattern(`"(\\.|[^"\\])*"|'[^']*'|#.*|^\s*;.*`).ReplaceAllString(line, ""))
		heading := pattern(`^\s*\[+\s*([^\[\]=,]+?)\s*\]+\s*(#.*)?\s*$`).FindStringSubmatch(line)
		isIndentedValue := (line[0] == ' ' || line[0] == '\t') && !strings.Contains(bare, "=") && heading == nil
		line = strings.TrimRight(line, "\r\n") + "\n"
		switch {
		case (depth > 0 || inString || isIndentedValue) && len(settings) > 0:
			settings[len(settings)-1].text += line
		case heading != nil:
			section = strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(heading[1])
			settings = append(settings, setting{section: section, text: line})
		case bare != "":
			key, _, _ := strings.Cut(line, "=")
			settings = append(settings, setting{section: section, key: strings.TrimSpace(key), text: line})
		}
		if (strings.Count(line, `"""`)+strings.Count(line, "'''"))%2 == 1 {
			inString = !inString
		} else if !inString {
			depth = max(0, depth+strings.Count(bare, "[")-strings.Count(bare, "]"))
		}
	}
	return settings
}

func crossSections(row *record.MixedFile, code, tests []byte) (string, bool) {
	codeText, codeErr := codec.Text(code)
	testsText, testsErr := codec.Text(tests)
	if codeErr != nil || testsErr != nil || max(len(code), len(tests)) > policy.ChecksFileBytes {
		return "", false
	}
	inTestSection := func(s setting) bool { return match.AnyWildcard(row.Sections, s.section) }
	isCode := func(s setting) bool { return !inTestSection(s) && !match.AnyWildcard(row.Keys, s.key) }
	own := splitSettings(codeText)
	taken := slices.DeleteFunc(splitSettings(testsText), isCode)
	sameSetting := func(a, b setting) bool {
		return a.section == b.section && slices.Equal(strings.Fields(a.text), strings.Fields(b.text))
	}
	if slices.EqualFunc(slices.DeleteFunc(slices.Clone(own), isCode), taken, sameSetting) {
		return unchanged, true
	}
	var crossed strings.Builder
	for _, s := range own {
		if !isCode(s) {
			continue
		}
		crossed.WriteString(s.text)
		// Single keys go under the first heading of their section.
		taken = slices.DeleteFunc(taken, func(t setting) bool {
			belongsHere := s.key == "" && t.section == s.section
			if belongsHere {
				crossed.WriteString(t.text)
			}
			return belongsHere
		})
	}
	for _, s := range taken {
		if !inTestSection(s) {
			crossed.WriteString("[" + s.section + "]\n")
		}
		crossed.WriteString(s.text)
	}
	return crossed.String(), true
}
