package cli

import (
	"bufio"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"omh/generated/op"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/view"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// environment adds the process's streams to what the program found.
func (p *Program) environment(surface env.Surface) (env.Reader, error) {
	if err := codec.Validate(&p.global); err != nil {
		return env.Reader{}, spell(err, p.globalValues)
	}
	r, err := p.Environment(p.global)
	r.Surface, r.Stdin, r.Stdout, r.Stderr = surface, os.Stdin, os.Stdout, os.Stderr
	r.Interactive = surface == env.CLI && isTerminal(os.Stdin) && isTerminal(os.Stderr)
	return r, err
}

type printer struct {
	json, pretty bool
	layout       *view.Layout
}

func (p *Program) printer(spec *op.Spec) printer {
	format := strings.ToLower(os.Getenv("OMH_OUTPUT"))
	piped := spec.ForWrappers && format != "text" && !isTerminal(os.Stdout)
	return printer{
		json:   p.global.JSON || p.global.Pretty || format == "json" || piped,
		pretty: p.global.Pretty || os.Getenv("OMH_JSON_PRETTY") == "1",
		layout: spec.View,
	}
}

func (p printer) print(result codec.Record) error {
	if !p.json {
		_, err := os.Stdout.WriteString(view.Of(result, p.layout).Render(screen()))
		return err
	}
	var options []jsontext.Options
	if p.pretty {
		options = append(options, jsontext.WithIndent("  "))
	}
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	if err := codec.Write(out, result, options...); err != nil {
		return err
	}
	return out.Flush()
}

func screen() view.Screen {
	columns, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return view.Screen{}
	}
	return view.Screen{Width: columns, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}
