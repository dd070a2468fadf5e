package testrun

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const pythonSkipMarks = `\b(skip|skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|expectedFailure|importorskip) `

// A pythonBlock is a statement with its decorators and the lines that are indented under it.
type pythonBlock struct {
	decorators []tokens
	head       tokens
	body       []tokens
}

func pythonBlocks(lines []tokens) []pythonBlock {
	var blocks []pythonBlock
	var decorators []tokens
	for i := 0; i < len(lines); {
		head := lines[i]
		i++
		if head.at(0) == "@" {
			decorators = append(decorators, head)
			continue
		}
		start := i
		for i < len(lines) && lines[i][0].column > head[0].column {
			i++
		}
		blocks = append(blocks, pythonBlock{decorators: decorators, head: head, body: lines[start:i]})
		decorators = nil
	}
	return blocks
}

// defines returns "def" or "class" and the index of the name, if the block is a definition.
func (b pythonBlock) defines() (keyword string, nameAt int) {
	if b.head.at(0) == "async" {
		nameAt++
	}
	keyword = b.head.at(nameAt)
	if keyword != "def" && keyword != "class" || nameAt+1 >= len(b.head) {
		return "", 0
	}
	return keyword, nameAt + 1
}

// signature returns the decorators and the first line of a block, without the name that it defines.
func (b pythonBlock) signature() string {
	var text strings.Builder
	for _, decorator := range b.decorators {
		text.WriteString(decorator.String())
	}
	if keyword, nameAt := b.defines(); keyword != "" {
		return text.String() + b.head[:nameAt].String() + b.head[nameAt+1:].String()
	}
	return text.String() + b.head.String()
}

// indented returns the lines under a block, each with its depth and whatever the width of an indent is.
func (b pythonBlock) indented() string {
	var text strings.Builder
	var columns []int
	for i, line := range b.body {
		if i == 0 && isDocstring(line) {
			continue
		}
		columns = slices.DeleteFunc(columns, func(column int) bool { return column >= line[0].column })
		columns = append(columns, line[0].column)
		text.WriteString("\n" + strconv.Itoa(len(columns)) + " " + line.String())
	}
	return text.String()
}

// isDocstring is false for one that holds a doctest.
func isDocstring(line tokens) bool {
	return len(line) == 1 && line[0].isString() && !strings.Contains(line[0].text, ">>>")
}

func (f *File) readPython(code tokens) {
	f.readPythonScope(code.lines(), "", "", 0)
	if pattern(`(?m)^(pytestmark =|pytest \.|raise ).*` + pythonSkipMarks).MatchString(f.setup.String()) {
		f.skipAll()
	}
}

// readPythonScope reads a module or a class. The tests of a class have its name as their prefix, and its marks.
func (f *File) readPythonScope(lines []tokens, prefix, marks string, depth int) {
	blocks := pythonBlocks(lines)
	lastOfName := map[string]int{}
	for i, b := range blocks {
		if keyword, nameAt := b.defines(); keyword != "" {
			lastOfName[b.head.at(nameAt)] = i
		}
	}
	for i, b := range blocks {
		keyword, nameAt := b.defines()
		name := b.head.at(nameAt)
		switch {
		case keyword != "" && lastOfName[name] != i && !strings.Contains(b.signature(), "@"):
			// A later definition of the name replaces this one.
		case keyword == "def" && strings.HasPrefix(name, "test") && !isFixture(b):
			body := marks + b.signature() + b.indented()
			f.addTest(prefix+name, body, countMatches(pythonSkipMarks, body))
		case keyword == "class" && isPythonSuite(name, b) && depth < maxNesting:
			f.readPythonScope(b.body, prefix+clipName(name)+".", abridgeMarks(marks+b.signature()), depth+1)
		case prefix == "" && f.readPythonImport(b.head):
		case isDocstring(b.head), b.head.String() == "pass ", isPythonMain(b):
		default:
			f.addSetup(prefix + b.signature() + name + b.indented() + "\n")
		}
	}
}

// isPythonSuite reports whether pytest or unittest may take tests from a class.
func isPythonSuite(name string, class pythonBlock) bool {
	isTest := func(line tokens) bool { return line.at(0) == "def" && strings.HasPrefix(line.at(1), "test") }
	mayInherit := class.head.at(2) == "(" && slices.ContainsFunc(class.body, isTest)
	return mayInherit || strings.Contains(name, "Test") || strings.Contains(class.signature(), "Test")
}

func isFixture(b pythonBlock) bool { return pattern(`@ (\w+ \. )?fixture `).MatchString(b.signature()) }

func isPythonMain(b pythonBlock) bool {
	return b.head.String() == `if __name__ = = "__main__" : ` && b.indented() == "\n1 unittest . main ( ) "
}

// readPythonImport reports whether a line is a plain import, and notes the names that it binds.
func (f *File) readPythonImport(line tokens) bool {
	at := slices.IndexFunc(line, func(t token) bool { return t.text == "import" })
	isImport := at == 0 || at > 0 && line.at(0) == "from"
	if !isImport || line.at(at+1) == "*" || len(line.split(";")) > 1 {
		return false
	}
	module, names := line[min(1, at):at].String(), line[at+1:]
	if names.at(0) == "(" {
		names = names.inside(0)
	}
	for _, item := range names.split(",") {
		if item.at(len(item)-2) == "as" {
			f.addImport(item.at(len(item)-1), module+item.String())
		} else if name := item.at(0); module != "" || f.imports[name] == "" {
			// `import a.b` and `import a.c` both bind a to the same package.
			f.addImport(name, cmp.Or(module, name))
		}
	}
	return true
}
