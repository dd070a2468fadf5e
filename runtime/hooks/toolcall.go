package hooks

import (
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/env"
	"omh/runtime/toolrules"
)

// HookPreToolCall implements op.HooksHandler.
func (Area) HookPreToolCall(r *env.Reader, args *op.HookPreToolCallArgs) (*record.HookReply, error) {
	rules, problem := toolrules.Load(r)
	rules = slices.DeleteFunc(rules, func(rule toolrules.Rule) bool { return !rule.Covers(args.ToolName) })
	reply, memo := &record.HookReply{Unruled: len(rules) == 0}, memoOf(args.Remembered)
	warn := func(text string) { reply.Warning, memo.Notice, reply.Memo = text, record.Summary.Clean(text), memo }
	if problem != nil {
		warn("A mistake keeps some of the user's tool-call rules from being enforced; `omh doctor` names it.")
	}
	texts := toolrules.Strings(args.Args)
	for _, rule := range rules {
		once := rule.Repeat == vocab.RuleRepeatOnce
		if once && slices.Contains(memo.SpentRules, rule.Name) || !rule.Matches(texts) {
			continue
		}
		if once {
			memo.SpentRules, reply.Memo = append(memo.SpentRules, rule.Name), memo
		}
		reply.Directive = &record.HookDirective{Action: "block", Message: fmt.Sprintf("Blocked by the user's rule %q: %s", rule.Name, rule.Message)}
		return reply, nil
	}
	if args.ToolName == "delegate_task" {
		if err := checkRoleMarkers(texts); err != nil {
			warn("A delegated task had an unknown role marker: " + err.Error())
		}
	}
	return reply, nil
}
