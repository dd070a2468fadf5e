package hooks

import (
	"cmp"
	"slices"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/turn"
	"omh/runtime/kit/env"
)

// HookPreVerify implements op.HooksHandler.
func (Area) HookPreVerify(w *env.Writer, args *op.HookPreVerifyArgs) (*record.HookReply, error) {
	reply := &record.HookReply{}
	if !isLocal(&w.Reader, args.TerminalKind) {
		return reply, nil
	}
	warn(reply, followCompaction(w))
	chat := turn.Open(w, host())
	var message string
	if hasTerminal(&w.Reader, chat, args.ToolNames) {
		var err error
		message, err = chat.SendBack(args.ChangedPaths...)
		warn(reply, err)
	}
	err := chat.Close()
	// If omh cannot remember having given a reason, it would give the same one again.
	remembered := err == nil && w.Session != ""
	if message != "" && (remembered || args.Attempt == 0) {
		reply.Directive = &record.HookDirective{Action: vocab.HookActionContinue, Message: message}
	}
	return warn(reply, err), nil
}

func hasTerminal(r *env.Reader, chat *turn.Chat, tools []string) bool {
	if len(tools) > 0 {
		return slices.Contains(tools, terminalTool)
	}
	return config(r).HasToolset(cmp.Or(chat.Platform(), "cli"), terminalTool)
}

// HookTransformLLMOutput implements op.HooksHandler.
func (Area) HookTransformLLMOutput(w *env.Writer, args *op.HookTransformLLMOutputArgs) (*record.HookReply, error) {
	reply := &record.HookReply{}
	if args.Platform == subagentPlatform {
		return reply, nil
	}
	warn(reply, followCompaction(w))
	chat := turn.Open(w, host())
	ending, err := chat.End(args.ResponseText)
	reply.Text = ending.Reply
	reply.Line = ending.Line
	return warn(reply, err, chat.Close()), nil
}
