package hooks

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/skills"
	"omh/runtime/core/turn"
	"omh/runtime/kit/env"
)

const subagentPlatform = "subagent"

// HookPreLLMCall implements op.HooksHandler.
func (a Area) HookPreLLMCall(w *env.Writer, args *op.HookPreLLMCallArgs) (*record.HookReply, error) {
	reply := &record.HookReply{}
	if args.Platform == subagentPlatform {
		return reply, nil
	}
	if !args.IsFirstTurn {
		warn(reply, followCompaction(w))
	}
	message := readMessage(args.UserMessage)
	message.Later = !args.IsFirstTurn
	message.Platform = args.Platform
	if len(args.ToolNames) > 0 {
		message.Tools = args.ToolNames
	}
	answer := a.answerLateCommand(&w.Reader, message)
	if answer != "" {
		message.Author = turn.Program
	}

	chat := turn.Open(w, host())
	chat.SawSummary(args.SummaryID)
	if process, result, found := processNotice(message); found {
		warn(reply, chat.AfterProcess(process, result))
	}
	text, err := chat.Begin(message)
	switch skill := invokedSkill(message.Text); skill {
	case "":
	case skills.Lookup("cancel").Display:
		text = ""
		warn(reply, chat.Stop())
	default:
		chat.Loaded(skill)
	}
	if text = strings.TrimSpace(text + "\n" + answer); text != "" {
		reply.Directive = &record.HookDirective{Context: text}
	}
	if !chat.IsWatching() {
		reply.Quiet = &record.HookQuiet{Hook: "transform_llm_output", Unless: []string{turn.ReplyCue}}
	}
	return warn(reply, err, chat.Close()), nil
}

// readMessage tells who wrote a message, and takes Hermes' notes off a person's words.
func readMessage(text string) turn.Message {
	text = strings.TrimSpace(text)
	for opensWith(text, policy.HostNoteOpenings) {
		text = strings.TrimSpace(afterNote(text))
	}
	switch {
	case opensWith(text, policy.BackgroundTurnOpenings):
		return turn.Message{Text: text, Author: turn.BackgroundWork}
	case text == "" || opensWith(text, policy.HostTurnOpenings):
		return turn.Message{Text: text, Author: turn.Program}
	}
	return turn.Message{Text: text, Author: turn.Person}
}

func opensWith(text string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

// afterNote returns what follows the note in brackets with which a text opens. A note can quote brackets.
func afterNote(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return text[i+1:]
		}
	}
	_, rest, _ := strings.Cut(text, "]\n")
	return rest
}

// invokedSkill names the skill that the person typed as a slash command (agent/skill_commands.py).
func invokedSkill(text string) string {
	if banner, found := strings.CutPrefix(text, `[IMPORTANT: The user has invoked the "`); found {
		name, _, _ := strings.Cut(banner, `"`)
		return name
	}
	// `hermes chat -q` does not expand the command.
	if cancel := skills.Lookup("cancel").Display; strings.HasPrefix(text, "/"+cancel) {
		return cancel
	}
	return ""
}

// processNotice reads Hermes' notice that a background process has ended (tools/process_registry.py). The result is
// nil for one that did not end by itself.
func processNotice(message turn.Message) (process string, result *turn.Result, found bool) {
	if message.Author != turn.BackgroundWork {
		return "", nil, false
	}
	notice := regexp.MustCompile(`^\[IMPORTANT: Background process (\S+) ([^(\n]*) \(exit code (-?\d+)([^)]*)\)`)
	parts := notice.FindStringSubmatch(message.Text)
	if parts == nil {
		return "", nil, false
	}
	process, how, signal := parts[1], parts[2], parts[4]
	code, err := strconv.Atoi(parts[3])
	if err != nil || signal != "" || how != "exited" && !strings.HasPrefix(how, "completed") {
		return process, nil, true
	}
	_, output, _ := strings.Cut(message.Text, "\nOutput:\n")
	return process, &turn.Result{ExitCode: code, Output: strings.TrimSuffix(output, "]")}, true
}
