package hooks

import (
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/toolrules"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

const delegateTool = "delegate_task"

// HookPreToolCall implements op.HooksHandler.
func (Area) HookPreToolCall(r *env.Reader, args *op.HookPreToolCallArgs) (*record.HookReply, error) {
	rules, problem := toolrules.Load(r)
	rules = slices.DeleteFunc(rules, func(rule toolrules.Rule) bool { return !rule.Covers(args.ToolName) })
	reply, memo := &record.HookReply{}, memoOf(args.Remembered)
	if problem == nil {
		reply.Quiet = quietUnlessCued(args.ToolName, rules)
	}
	texts := toolrules.Strings(args.Args)
	rules = slices.DeleteFunc(rules, func(rule toolrules.Rule) bool { return slices.Contains(memo.SpentRules, rule.ID()) })
	if rule, why := toolrules.FirstBroken(rules, texts, policy.RuleCheck); why != "" {
		if rule != nil && rule.Repeat == vocab.RuleRepeatOnce {
			memo.SpentRules, reply.Memo = append(memo.SpentRules, rule.ID()), memo
		}
		reply.Directive = &record.HookDirective{Action: "block", Message: why}
		return reply, nil
	}
	// A rule with a mistake may be the very one that this call breaks, so the user hears of it first.
	if problem != nil && !slices.Contains(memo.SpentRules, codec.Handle(problem.Error())) {
		memo.SpentRules, reply.Memo = append(memo.SpentRules, codec.Handle(problem.Error())), memo
		reply.Directive = &record.HookDirective{Action: "block", Message: "Held once, because a mistake keeps some of the user's tool-call rules " +
			"from being enforced. Tell the user before you try again: " + record.Summary.Clean(problem.Error())}
		return reply, nil
	}
	if args.ToolName == delegateTool {
		if err := checkRoleMarkers(texts); err != nil {
			reply.Warning = "A delegated task had an unknown role marker: " + err.Error()
			memo.Notice, reply.Memo = record.Summary.Clean(reply.Warning), memo
		}
	}
	return reply, nil
}

func quietUnlessCued(tool string, rules []toolrules.Rule) *record.HookQuiet {
	quiet := &record.HookQuiet{}
	for _, rule := range rules {
		quiet.Unless = append(quiet.Unless, rule.Cues()...)
	}
	if tool == delegateTool {
		quiet.Unless = append(quiet.Unless, roleMarker)
	}
	return quiet
}
