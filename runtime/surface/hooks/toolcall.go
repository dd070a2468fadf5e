package hooks

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/toolrules"
	"omh/runtime/core/turn"
	"omh/runtime/kit/env"
)

// The tools of Hermes whose calls mean something of their own.
const (
	terminalTool = "terminal"
	delegateTool = "delegate_task"
	skillTool    = "skill_view"
	finishCard   = "kanban_complete"
)

// toolArguments holds the arguments of Hermes' tools that say what a call works on.
type toolArguments struct {
	Command    string `json:"command"`    // terminal
	Workdir    string `json:"workdir"`    // terminal
	Background bool   `json:"background"` // terminal
	Path       string `json:"path"`       // write_file, patch
	Name       string `json:"name"`       // skill_view
	Process    string `json:"session_id"` // process
}

// argumentsOf leaves out what does not have the expected form, since any plugin can add a tool.
func argumentsOf(event record.ToolEvent) (arguments toolArguments) {
	_ = json.Unmarshal([]byte(event.Args), &arguments)
	return arguments
}

// HookPreToolCall implements op.HooksHandler.
func (Area) HookPreToolCall(w *env.Writer, args *op.HookPreToolCallArgs) (*record.HookReply, error) {
	reply := warn(&record.HookReply{}, followCompaction(w))
	ruling := turn.ApplyRules(w, args.ToolName, args.Args)
	if ruling.Block != "" {
		reply.Directive = &record.HookDirective{Action: vocab.HookActionBlock, Message: ruling.Block}
		return reply, nil
	}
	reply.Quiet = &record.HookQuiet{Unless: ruling.Cues}
	if opensWith(args.ToolName, policy.ToolsThatEditNoCode) {
		return reply, nil
	}

	chat := turn.Open(w, host())
	if args.ToolName == delegateTool {
		reply.Quiet.Unless = append(reply.Quiet.Unless, roleMarker)
		if err := checkRoleMarkers(toolrules.Strings(args.Args)); err != nil {
			reply.Warning = "A delegated task had an unknown role marker: " + err.Error()
			chat.Notify(reply.Warning)
		}
	}
	if isLocal(&w.Reader, args.TerminalKind) {
		if args.ToolName == finishCard {
			holdCard(chat, reply)
		} else {
			beforeLocalCall(w, chat, args.ToolEvent, reply)
		}
	}
	return warn(reply, chat.Close()), nil
}

// holdCard keeps a kanban worker from marking its card as done too soon. Other cards would start on it at once,
// before the worker's turn ends and it can be sent back.
func holdCard(chat *turn.Chat, reply *record.HookReply) {
	reply.Quiet = nil
	objection, err := chat.HoldDone()
	if objection != "" {
		objection += " Then complete the card. If you cannot make the checks pass, use kanban_block."
		reply.Directive = &record.HookDirective{Action: vocab.HookActionBlock, Message: objection}
	}
	warn(reply, err)
}

func beforeLocalCall(w *env.Writer, chat *turn.Chat, event record.ToolEvent, reply *record.HookReply) {
	command := commandOf(chat, event)
	call := turn.Call{Dir: command.Line.Dir, Home: command.Line.Home}
	if path := argumentsOf(event).Path; path != "" {
		call.Files = []string{path}
	} else {
		call.Script = strings.Join(toolrules.Strings(event.Args), "\n")
	}
	if call.Dir == "" {
		call.Dir = w.Dir
	}
	var err error
	reply.SendsBack, err = chat.BeforeEdit(call)
	warn(reply, err)
	reply.Quiet.Unless = append(reply.Quiet.Unless, turn.PathCues()...)

	if event.ToolName == terminalTool {
		warn(reply, chat.BeforeCommand(command))
		reply.Quiet = quietUnlessCommand(command.Line.Dir, reply.Quiet.Unless...)
	}
}

// HookPostToolCall implements op.HooksHandler.
func (Area) HookPostToolCall(w *env.Writer, args *op.HookPostToolCallArgs) (*record.HookReply, error) {
	reply := &record.HookReply{}
	if args.ToolName != skillTool && !isLocal(&w.Reader, args.TerminalKind) {
		reply.Quiet = &record.HookQuiet{}
		return reply, nil
	}
	warn(reply, followCompaction(w))
	chat := turn.Open(w, host())
	switch args.ToolName {
	case terminalTool:
		afterCommand(chat, args, reply)
	case skillTool:
		afterSkillView(chat, args)
	default:
		warn(reply, afterProcessTool(chat, args))
	}
	return warn(reply, chat.Close()), nil
}

func afterSkillView(chat *turn.Chat, args *op.HookPostToolCallArgs) {
	var result struct {
		Success bool `json:"success"`
	}
	if json.Unmarshal([]byte(args.Result), &result) == nil && result.Success && !chat.IsSubagent() {
		chat.Loaded(argumentsOf(args.ToolEvent).Name)
	}
}

// quietUnlessCommand says which further commands in a folder omh must hear of.
func quietUnlessCommand(dir string, more ...string) *record.HookQuiet {
	cues, files, err := turn.CommandCues(dir)
	if err != nil {
		return nil
	}
	return &record.HookQuiet{Unless: slices.Concat(cues, more, []string{`"background": true`}), Files: files}
}
