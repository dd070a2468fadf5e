package testrun

import (
	"slices"
	"strings"
)

// A rustItem is a function, a module or another item, with its attributes.
type rustItem struct {
	all tokens
	// attributes is their normalised text, and code is what follows them.
	attributes string
	code       tokens
}

func rustItems(code tokens) []rustItem {
	var items []rustItem
	for start := 0; start < len(code); {
		i := start
		for code.at(i) == "#" && code.at(i+1) == "[" {
			i = code.next(i + 1)
		}
		attributesEnd := i
		isInnerAttribute := code.at(i) == "#"
		for ended := false; !ended && i < len(code); i = code.next(i) {
			closes := code.at(i) == "{" && code.at(code.next(i)) != ";" || isInnerAttribute && code.at(i) == "["
			ended = closes || code.at(i) == ";"
		}
		items = append(items, rustItem{code[start:i], code[start:attributesEnd].String(), code[attributesEnd:i]})
		start = i
	}
	return items
}

func (item rustItem) isTest() bool {
	return pattern(`# \[ (\w+ : : )*(test|rstest|test_case|quickcheck) `).MatchString(item.attributes)
}

// onlyForTests reports whether an item is left out of an ordinary build.
func (item rustItem) onlyForTests() bool {
	return item.isTest() || pattern(`# \[ cfg \( (all \( ([^()]* , )?)?test `).MatchString(item.attributes)
}

// nameAfter returns the index of the name that follows a keyword such as fn or mod, or 0.
func (item rustItem) nameAfter(keyword string) int {
	for i := 0; i+1 < len(item.code); i = item.code.next(i) {
		if item.code.at(i) == keyword && item.code[i+1].isWord() {
			return i + 1
		}
	}
	return 0
}

// readRust reads a file or a module. Outside test code, it passes over all but the tests.
func (f *File) readRust(code tokens, prefix string, inTestCode bool) {
	for _, item := range rustItems(code) {
		isTestCode := inTestCode || item.onlyForTests()
		function, module := item.nameAfter("fn"), item.nameAfter("mod")
		switch {
		case function > 0 && item.isTest():
			body := item.attributes + item.code[function+1:].String()
			f.addTest(prefix+item.code.at(function), body, countMatches(`\bignore |\bcfg \(`, item.attributes))
		case module > 0 && item.code.at(module+1) == "{" && strings.Count(prefix, "::") < maxNesting:
			first := len(f.Tests)
			f.readRust(item.code.inside(module+1), prefix+item.code.at(module)+"::", isTestCode)
			// Any attribute but the usual one may keep the module's tests from running.
			marks := abridgeMarks(strings.Replace(item.attributes, "# [ cfg ( test ) ] ", "", 1))
			for i := first; i < len(f.Tests); i++ {
				f.Tests[i].Body = marks + f.Tests[i].Body
			}
		case !isTestCode:
		case item.code.at(0) == "use":
			f.readRustImport(item.code)
		default:
			f.addSetup(prefix + item.all.String())
		}
	}
}

func (f *File) readRustImport(code tokens) {
	if strings.HasPrefix(code.String(), "use super : : * ") {
		return
	}
	brace := slices.IndexFunc(code, func(t token) bool { return t.text == "{" })
	for i, t := range code {
		isLast := slices.Contains([]string{",", "}", ";"}, code.at(i+1))
		source := code[:i]
		if brace >= 0 {
			source = code[:min(brace, i)]
		}
		if t.text == "*" {
			f.addImport(`"`+source.String(), source.String())
		} else if t.isWord() && isLast {
			f.addImport(t.text, source.String())
		}
	}
}
