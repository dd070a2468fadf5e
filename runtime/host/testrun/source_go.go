package testrun

import (
	"slices"
	"strings"
)

func (f *File) readGo(code tokens) {
	ignored := false
	for _, line := range code.lines() {
		for _, declaration := range line.split(";") {
			switch first := declaration.at(0); {
			case first == "package":
			case first == "import":
				f.readGoImports(declaration[1:])
			case first == "func" && isGoTest(declaration.at(1)) && declaration.at(len(declaration)-1) == "}":
				body := declaration[2:].String()
				f.addTest(declaration.at(1), body, countMatches(`\. Skip(f|Now)? \(`, body))
			default:
				ignored = ignored || first == "//go:build ignore"
				f.addSetup(declaration.String())
			}
		}
	}
	if ignored {
		f.skipAll()
	}
}

func isGoTest(name string) bool {
	return name != "TestMain" && pattern(`^(Test|Fuzz|Example|Benchmark)($|[^a-z])`).MatchString(name)
}

// readGoImports notes each import under its path, since Go refuses one that is unused or hides another name.
// Replacing a package by another of the same name is told by the last word of the path.
func (f *File) readGoImports(code tokens) {
	for i, t := range code {
		if !t.isString() {
			continue
		}
		name := strings.Trim(t.text[strings.LastIndexByte(t.text, '/')+1:], "\"`")
		if alias := code.at(i - 1); !slices.Contains([]string{"", "(", ";"}, alias) && !code[i-1].isString() {
			name = alias
		}
		if name == "_" || name == "." {
			f.addSetup(name + t.text)
		} else {
			f.addImport(`"`+name, t.text)
		}
	}
}
