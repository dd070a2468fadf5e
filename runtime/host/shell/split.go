package shell

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"omh/runtime/kit/codec"
)

// Split returns the words of a command line that needs no shell but for its quotes. It
// refuses any other, which would otherwise run as something that its author did not mean.
func Split(text string) ([]string, error) {
	refusal := fmt.Errorf("the command %s is not one program with plain arguments, and no shell reads it; "+
		"quote the argument, or write sh -c '...'", codec.Quote(text))
	file := parse(text)
	if file == nil || len(file.Stmts) != 1 {
		return nil, refusal
	}
	statement := file.Stmts[0]
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || statement.Negated || statement.Background || len(statement.Redirs) > 0 {
		return nil, refusal
	}
	var sh reader
	var words []string
	add := func(prefix string, w *syntax.Word) {
		value, plain := "", true
		if w != nil {
			value, plain = sh.literal(w)
		}
		words = append(words, prefix+value)
		ok = ok && plain
	}
	for _, a := range call.Assigns {
		add(a.Name.Value+"=", a.Value)
	}
	for _, w := range call.Args {
		add("", w)
	}
	if !ok {
		return nil, refusal
	}
	if len(call.Assigns) > 0 {
		words = slices.Insert(words, 0, "env")
	}
	return words, nil
}
