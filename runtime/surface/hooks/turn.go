package hooks

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// HookPreLLMCall implements op.HooksHandler. Hermes keeps what is added to a turn and sends
// it again with every later one, so nothing is said that need not be.
func (Area) HookPreLLMCall(r *env.Reader, args *op.HookPreLLMCallArgs) (*record.HookReply, error) {
	reply, memo := &record.HookReply{}, memoOf(args.Remembered)
	if args.Platform == "subagent" {
		return &record.HookReply{Quiet: &record.HookQuiet{}}, nil
	}
	if isHostTurn(args.UserMessage) {
		return reply, nil
	}
	text, err := hint(r, args.UserMessage)
	if err != nil {
		return nil, err
	}
	if codec.Digest(text) == memo.HintDigest && memo.HintedAt.Fresh(r.Now, policy.HintRepeat) {
		text = ""
	} else if text != "" {
		memo.HintDigest, memo.HintedAt = codec.Digest(text), r.Stamp()
	}
	// A notice that does not fit beside the hint waits for a later turn.
	if both := strings.TrimSpace(text + "\n[omh] " + memo.Notice); memo.Notice != "" && len(both) <= policy.RouteHintBytes {
		text, memo.Notice = both, ""
	}
	if text != "" {
		reply.Directive, reply.Memo = &record.HookDirective{Context: text}, memo
	}
	return reply, nil
}

func isHostTurn(message string) bool {
	message = strings.TrimSpace(message)
	return slices.ContainsFunc(policy.HostTurnOpenings, func(opening string) bool { return strings.HasPrefix(message, opening) })
}

// hint returns what the model should know of a message, in the catalog's words alone.
func hint(r *env.Reader, message string) (string, error) {
	routed, err := router.Decide(r.Home, message, router.Options{})
	switch {
	case err != nil || routed.Explicit:
		return "", err
	case routed.Action == vocab.RouteActionDispatch && routed.SelectedSkill == router.HomeSkill && routed.TaskCard == nil:
		return pickerHint(), nil
	}
	if workflow := steering(r); workflow != nil {
		return fmt.Sprintf("[omh] This chat is in the workflow %s. Carry on with it, unless the user has turned to something else.", workflow.Display), nil
	}
	return router.HintText(routed, policy.HintedWorkflows), nil
}

// steering returns the workflow that the calling chat owns, if it was touched lately. State that cannot be read steers nothing.
func steering(r *env.Reader) *record.Skill {
	if r.Session == "" {
		return nil
	}
	active, _ := active.Active(r.Home, r.Session)
	if active == nil || !active.UpdatedAt.Fresh(r.Now, policy.WorkflowSteering) {
		return nil
	}
	return skills.Lookup(active.Workflow)
}

func pickerHint() string {
	return fmt.Sprintf("[omh] The user may be asking what is on offer. Tell them that typing /omh lists every workflow; the skill %s says how to choose one.",
		skills.Lookup(router.HomeSkill).Display)
}
