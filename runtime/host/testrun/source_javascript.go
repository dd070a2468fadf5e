package testrun

import (
	"slices"
	"strings"
)

const javaScriptSkipMarks = `(^| )x(it|test|describe|context) |\. (skip|skipIf|runIf|todo|failing|fails|fixme) |` +
	`[{,] (skip|todo) :`

// A javaScriptCall defines a test or a group, as in `it.each([1, 2])("name", () => {})`.
type javaScriptCall struct {
	// callee is all before the last brackets, and args is what these hold.
	callee, args tokens
	isGroup      bool
	end          int
}

// javaScriptCallAt reads the definition that starts at i, if there is one.
func javaScriptCallAt(code tokens, i int) (call javaScriptCall, ok bool) {
	switch code.at(i) {
	case "describe", "xdescribe", "fdescribe", "suite", "context", "xcontext":
		call.isGroup = true
	case "it", "xit", "fit", "test", "xtest", "specify":
	default:
		return call, false
	}
	last, end := -1, i+1
	for {
		if code.at(end) == "." && end+1 < len(code) && code[end+1].isWord() {
			end += 2
			continue
		}
		if code.at(end) != "(" && !strings.HasPrefix(code.at(end), "`") {
			break
		}
		last, end = end, code.next(end)
	}
	if code.at(last) != "(" || code.next(last) != end || code[last].span < 2 {
		return call, false
	}
	call.callee, call.args = code[i:last], code.inside(last)
	call.end = end
	call.isGroup = call.isGroup || call.callee.at(2) == "describe"
	// `test.beforeEach(() => {})` and `test.use({})` have no name.
	isNamed := call.args[0].isString() || call.args[0].isWord() && call.args.at(1) == "," || call.args.at(1) == "."
	return call, isNamed
}

// name returns the first argument, and the arguments after it.
func (c javaScriptCall) name() (string, tokens) {
	first := c.args.split(",")[0]
	rest := c.args[len(first):]
	if len(first) == 1 && first[0].isString() && len(first[0].text) > 1 {
		quoted := first[0].text
		return strings.NewReplacer(`\'`, "'", `\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1]), rest
	}
	return strings.ReplaceAll(first.String(), " ", ""), rest
}

// marks returns what the callee adds to a plain definition, such as `.skip`.
func (c javaScriptCall) marks() string {
	if c.callee.at(0)[0] == 'x' || c.callee.at(0)[0] == 'f' {
		return c.callee.String()
	}
	return c.callee[1:].String()
}

func (f *File) readJavaScript(code tokens) {
	f.readJavaScriptBlock(code, "", "", 0)
	isFocused := func(t SourceTest) bool {
		marks, _, _ := strings.Cut(t.Body, "\n")
		return pattern(`\. only |(^| )f(it|describe) `).MatchString(marks)
	}
	if slices.ContainsFunc(f.Tests, isFocused) {
		for i, t := range f.Tests {
			if !isFocused(t) {
				f.Tests[i].skipMarks++
			}
		}
	}
}

// readJavaScriptBlock reads a file or a group. The tests of a group have its name as their prefix, and its marks.
func (f *File) readJavaScriptBlock(code tokens, prefix, marks string, depth int) {
	marks = abridgeMarks(marks)
	scope := prefix // It goes before the set-up code, which applies only to this group.
	for i := 0; i < len(code); {
		end := f.readJavaScriptStatement(code, i, prefix, marks, depth)
		if end > i {
			i = end
			continue
		}
		if other := code[i:code.next(i)].String(); other != "" && other != `"use strict" ` {
			f.addSetup(scope + other)
			scope = ""
		}
		i = code.next(i)
	}
	if scope != prefix {
		f.addSetup("\n")
	}
}

// readJavaScriptStatement reads the import, test or group that starts at i and returns its end, or else i.
func (f *File) readJavaScriptStatement(code tokens, i int, prefix, marks string, depth int) int {
	if i > 0 && code[i].column < 0 && code.at(i-1) != ";" {
		return i
	}
	end := f.readJavaScriptImport(code, i)
	if end > i {
		return end
	}
	start := i
	if code.at(i) == "await" {
		start++
	}
	call, ok := javaScriptCallAt(code, start)
	if !ok {
		return f.readJavaScriptLoop(code, i, prefix, marks, depth)
	}
	name, rest := call.name()
	if !call.isGroup {
		body := marks + call.marks() + "\n" + rest.String()
		f.addTest(prefix+name, body, countMatches(javaScriptSkipMarks, body))
		return call.end
	}
	block := callbackBlock(rest)
	if block < 0 || depth >= maxNesting {
		return i
	}
	marks += call.marks()
	if options := rest[:block].String(); strings.Contains(options, "{") {
		marks += options
	}
	f.readJavaScriptBlock(rest.inside(block), prefix+clipName(name)+nameSeparator, marks, depth+1)
	return call.end
}

// callbackBlock returns the index of the body of the last function among some arguments, or -1.
func callbackBlock(args tokens) int {
	block := -1
	for i := 0; i < len(args); i = args.next(i) {
		if args.at(i) == "{" && args.at(i-1) != "," {
			block = i
		}
	}
	return block
}

// readJavaScriptLoop reads a `for` or a `forEach` that defines tests and returns its end, or else i.
// What it loops over becomes a mark of these tests.
func (f *File) readJavaScriptLoop(code tokens, i int, prefix, marks string, depth int) int {
	block, end := -1, i
	if code.at(i) == "for" && code.at(i+1) == "(" && code.at(code.next(i+1)) == "{" {
		block = code.next(i + 1)
		end = code.next(block)
	}
	for j := code.next(i); block < 0 && j < min(len(code), code.next(i)+maxStatementTokens); j = code.next(j) {
		if code.at(j) == ";" || code[j].column >= 0 && code.at(j) != "." {
			break
		}
		if code.at(j) == "(" && code.at(j-1) == "forEach" && callbackBlock(code.inside(j)) >= 0 {
			block, end = j+1+callbackBlock(code.inside(j)), code.next(j)
		}
	}
	if block < 0 || depth >= maxNesting {
		return i
	}
	body := code.inside(block)
	for j := 0; j < len(body); j = body.next(j) {
		if _, definesTests := javaScriptCallAt(body, j); definesTests && body.at(j-1) != "." {
			f.readJavaScriptBlock(body, prefix, marks+code[i:block].String(), depth+1)
			return end
		}
	}
	return i
}

// maxStatementTokens bounds the search for the end of an import, or of the head of a loop.
const maxStatementTokens = 1000

// readJavaScriptImport reads `import a from "b"` or `const a = require("b")` and returns its end, or else i.
func (f *File) readJavaScriptImport(code tokens, i int) int {
	var names tokens
	var source, end int
	switch code.at(i) {
	case "import":
		source = i + 1
		for source < len(code) && source < i+maxStatementTokens && !code[source].isString() && code.at(source) != "(" {
			source = code.next(source)
		}
		if code.at(source-1) != "from" {
			return i
		}
		names, end = code[i+1:source-1], source+1
	case "const", "let", "var":
		if i+1 >= len(code) {
			return i
		}
		equals := code.next(i + 1)
		if code.at(equals+1) != "require" || code.at(equals+2) != "(" || code[equals+2].span != 2 {
			return i
		}
		names, source = code[i+1:equals], equals+3
		end = source + 2
		for code.at(end) == "." && end+1 < len(code) && code[end+1].isWord() {
			end += 2
		}
	default:
		return i
	}
	if end > len(code) || end < len(code) && code[end].column < 0 && code.at(end) != ";" {
		return i
	}
	origin := code[source].text + code[min(source+2, end):end].String()
	for j, t := range names {
		isBound := t.isWord() && slices.Contains([]string{"", ",", "}"}, names.at(j+1))
		if isBound && (names.at(j-1) == "as" || names.at(j-1) == ":") {
			f.addImport(t.text, origin+names.at(j-2))
		} else if isBound {
			f.addImport(t.text, origin)
		}
	}
	return end
}
