package lint

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"

	"omh/gen/ir"
)

var (
	// A string names a command in backticks, or is one. It may go on in another string, so it need not close.
	commandInString = regexp.MustCompile("(?:^|`)(omh [a-z][^`]*)")
	formatVerb      = regexp.MustCompile(`\S*%\S+`)
)

// goStrings checks that each command and flag that the runtime tells a user to run exists.
func (l *linter) goStrings() {
	l.files("runtime", func(name, text string) {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || !strings.Contains(text, "omh ") {
			return
		}
		file := token.NewFileSet().AddFile(name, -1, len(text))
		var tokens scanner.Scanner
		tokens.Init(file, []byte(text), nil, 0)
		for at, kind, literal := tokens.Scan(); kind != token.EOF; at, kind, literal = tokens.Scan() {
			if kind == token.STRING {
				position := file.Position(at)
				l.goString(ir.Pos{File: name, Line: position.Line, Column: position.Column}, literal)
			}
		}
	})
}

func (l *linter) goString(pos ir.Pos, literal string) {
	text, _ := strconv.Unquote(literal)
	for _, found := range commandInString.FindAllStringSubmatch(text, -1) {
		line, _, _ := strings.Cut(formatVerb.ReplaceAllString(found[1], "_"), ",")
		isQuoted := found[0][0] == '`'
		// With no backticks it may be a sentence, such as "omh is not set up". That starts with no command.
		if isQuoted || Command(l.spec, strings.Join(strings.Fields(line)[:2], " ")) == "" {
			l.command(pos, line)
		}
	}
}
