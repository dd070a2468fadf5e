package lint

import (
	"regexp"
	"slices"
	"strings"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	quoted   = regexp.MustCompile(`"[^"]*"|'[^']*'|<[^>]*>`)
	ownName  = regexp.MustCompile(`^/?((?:omh|ulw)[-_][a-z0-9_-]+)$`)
	toolLike = regexp.MustCompile(`^([a-z]+(?:_[a-z0-9]+)+)(?:\(.*)?$`) // a snake_case word, alone or called
)

// mentions checks the commands in the operations' examples, and the tools and skills that omh's own skills name.
func (l *linter) mentions() {
	var names []string
	for _, s := range l.spec.Skills {
		names = append(names, s.Display)
	}
	for _, o := range l.spec.Ops {
		if o.IsTool() {
			names = append(names, o.Tool)
		}
		for _, example := range o.Examples {
			l.command(o.Pos, example)
		}
	}
	for _, s := range l.spec.Skills {
		for _, text := range append([]ir.Text{s.Method}, s.References...) {
			l.names(text, names)
		}
	}
}

// names checks the tools and skills that a text has in backticks. own lists those of omh.
func (l *linter) names(text ir.Text, own []string) {
	for i, line := range strings.Split(text.Body, "\n") {
		for _, span := range codeSpan.FindAllStringIndex(line, -1) {
			pos := ir.Pos{File: text.Path, Line: i + 1, Column: span[0] + 2}
			code := line[span[0]+1 : span[1]-1]
			l.hermesTool(pos, code)
			if name := ownName.FindStringSubmatch(code); name != nil && !slices.Contains(own, name[1]) {
				l.errs.Add(pos, "there is no skill or tool %s%s", name[1], codec.DidYouMean(name[1], own))
			}
		}
	}
}

// hermesTool refuses a word that looks like a tool of Hermes and is none. Skills also quote
// fields and functions in snake_case, so only a tool's prefix or a near miss counts as looking like one.
func (l *linter) hermesTool(pos ir.Pos, code string) {
	tools, match := l.spec.HermesTools, toolLike.FindStringSubmatch(code)
	if match == nil || ownName.MatchString(code) || slices.Contains(tools.Names, match[1]) {
		return
	}
	word := match[1]
	hint := codec.DidYouMean(word, tools.Names)
	startsWord := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	if hint == "" && slices.ContainsFunc(tools.Prefixes, startsWord) {
		hint = "; name one from hermes_tools, or drop the backticks if this is no tool"
	}
	if hint != "" {
		l.errs.Add(pos, "%s is not a Hermes tool that skills may name%s", word, hint)
	}
}

func (l *linter) command(pos ir.Pos, line string) {
	if cause := Command(l.spec, line); cause != "" {
		l.errs.Add(pos, "%s", cause)
	}
}

// Command says what is wrong with a line that starts with "omh ", or nothing. A word
// such as list|show stands for each of its alternatives.
func Command(spec *ir.Spec, line string) (cause string) {
	rest, isCommand := strings.CutPrefix(line, "omh ")
	if !isCommand {
		return ""
	}
	words := strings.Fields(quoted.ReplaceAllString(rest, "_"))
	end := slices.IndexFunc(words, func(w string) bool { return w == "--" || w == "|" || w == "&&" || w == "#" })
	if end >= 0 {
		words = words[:end]
	}
	return descend(spec, "", words)
}

func descend(spec *ir.Spec, path string, words []string) (cause string) {
	var children []string
	for _, o := range spec.Ops {
		if below, ok := strings.CutPrefix(o.Name, path); ok && o.On("cli") {
			children = append(children, strings.Fields(below)[0])
			if !strings.Contains(below, " ") {
				children = append(children, o.Aliases...)
			}
		}
	}
	o := ir.Find(spec.Ops, strings.TrimSpace(path))
	if len(words) == 0 || strings.HasPrefix(words[0], "-") ||
		o != nil && !slices.Contains(children, strings.Split(words[0], "|")[0]) {
		return flags(spec, o, words)
	}
	for word := range strings.SplitSeq(words[0], "|") {
		switch {
		case word == "_" || word == "..." ||
			path == "" && slices.Contains([]string{"help", "completion", "call"}, word):
		case !slices.Contains(children, word):
			return "there is no command `omh " + path + word + "`" + codec.DidYouMean(word, children)
		case cause == "":
			cause = descend(spec, path+word+" ", words[1:])
		}
	}
	return cause
}

func flags(spec *ir.Spec, o *ir.Op, words []string) (cause string) {
	if o == nil {
		return ""
	}
	known := spec.GlobalSpellings()
	for _, f := range o.Args.Fields() {
		if !f.CLI.Hidden {
			known = append(known, f.Spelling())
		}
	}
	for _, word := range words {
		flag, _, _ := strings.Cut(strings.Trim(word, "[]"), "=")
		if strings.HasPrefix(flag, "--") && !strings.Contains(flag, "|") && !slices.Contains(known, flag) {
			return "`omh " + o.Name + "` has no flag " + flag + codec.DidYouMean(flag, known)
		}
	}
	return ""
}
