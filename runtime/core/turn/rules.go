package turn

import (
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/toolrules"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// A Ruling is what the user's rules say about a tool call.
type Ruling struct {
	// Block tells the model why the call may not run. It is empty when it may.
	Block string
	// Cues are texts in lower case, of which the arguments of any call of this tool that is blocked hold one.
	Cues []string
}

// ApplyRules tries the user's rules on a call, whose arguments are JSON. Call it before [Open]: it waits for no lock
// unless a rule blocks once, so a slow hook of the same chat cannot keep a rule from being applied.
func ApplyRules(w *env.Writer, tool, arguments string) Ruling {
	rules, problem := toolrules.Load(&w.Reader)
	if len(rules) == 0 && problem == nil {
		return Ruling{}
	}
	// Each session hears a reminder once, and a subagent is a session of its own.
	spent := peek(&w.Reader).SpentRules
	idOf := func(what string) string { return codec.Handle(w.Session + what) }
	rules = slices.DeleteFunc(rules, func(rule toolrules.Rule) bool {
		return !rule.Covers(tool) || slices.Contains(spent, idOf(rule.ID()))
	})

	var ruling Ruling
	for _, rule := range rules {
		ruling.Cues = append(ruling.Cues, rule.Cues()...)
	}
	var broken *toolrules.Rule
	broken, ruling.Block = toolrules.FirstBroken(rules, toolrules.Strings(arguments), policy.RuleCheck)
	if broken != nil && broken.Repeat == vocab.RuleRepeatOnce {
		spend(w, idOf(broken.ID()))
	}
	// A rule with a mistake may be the very one that this call breaks, so the user hears of it first.
	if ruling.Block == "" && problem != nil && !slices.Contains(spent, idOf(problem.Error())) {
		// A hold that cannot be remembered would block every call.
		if spend(w, idOf(problem.Error())) {
			ruling.Block = "Held once, because a mistake keeps some of the user's tool-call rules " +
				"from being enforced. Tell the user before you try again: " + record.Summary.Clean(problem.Error())
		}
	}
	return ruling
}

// spend notes that something which blocks once has done so, and reports whether it could.
func spend(w *env.Writer, id string) bool {
	c := Open(w, Host{})
	c.state.SpentRules = remember(c.state.SpentRules, id)
	return c.Close() == nil
}
