package agenthooks

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/handout"
	"omh/runtime/core/toolrules"
	"omh/runtime/core/turn"
	"omh/runtime/host/hermes"
	"omh/runtime/host/shell"
)

// shellTool is what both hosts' events call the tool that runs a line of sh.
const shellTool = "Bash"

// toolInput holds the arguments that say what a call works on.
type toolInput struct {
	Command  string `json:"command"` // a shell line, or Codex's patch
	File     string `json:"file_path"`
	Notebook string `json:"notebook_path"`
}

// input leaves out what does not have the expected form, since any MCP server can add a tool.
func (h hook) input() (input toolInput) {
	_ = json.Unmarshal(h.Input, &input)
	return input
}

// jobs returns what the event's tool does. It is empty for a tool that the table does not know.
func (h hook) jobs() (jobs []record.HostTool) {
	for _, job := range policy.HostTools {
		if job.Host == h.host.Host && slices.Contains(job.Tools, h.Tool) {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (h hook) readsOnly() bool {
	return slices.ContainsFunc(h.jobs(), func(job record.HostTool) bool { return job.ReadOnly })
}

// brokenRule returns the message of a rule that blocks the call. Rules name tools as Hermes does.
func (h hook) brokenRule() string {
	jobs := h.jobs()
	if len(jobs) == 0 {
		jobs = []record.HostTool{{Job: h.Tool}}
	}
	for _, job := range jobs {
		if ruling := turn.ApplyRules(h.w, job.Job, string(h.Input)); ruling.Block != "" {
			return ruling.Block
		}
	}
	return ""
}

func (h hook) command() turn.Command {
	line := shell.Line{Text: h.input().Command, Dir: h.w.Dir, Home: hermes.ProcessEnv().UserHome()}
	return turn.Command{ID: h.ToolCallID, Line: line}
}

func (h hook) beforeTool(chat *turn.Chat) (reply, error) {
	command := h.command()
	call := turn.Call{Dir: command.Line.Dir, Home: command.Line.Home}
	if file := cmp.Or(h.input().File, h.input().Notebook); file != "" {
		call.Files = []string{file}
	} else {
		call.Script = strings.Join(toolrules.Strings(string(h.Input)), "\n")
	}
	_, err := chat.BeforeEdit(call)
	if h.Tool == shellTool {
		handout.Expect(h.w)
		err = errors.Join(err, chat.BeforeCommand(command))
	}
	return reply{}, err
}

// afterTool passes on how a command ended. Codex does not say, so there only `omh verify run` gives evidence.
func (h hook) afterTool(chat *turn.Chat) (reply, error) {
	if h.Tool != shellTool || !h.host.ShowsExitStatus {
		return reply{}, nil
	}
	command := h.command()
	switch result, task := h.bashResult(); {
	case task != "":
		return reply{}, chat.ContinuesAs(command, task)
	case result != nil:
		reading, err := chat.AfterCommand(command, *result)
		return h.forModel(turn.Uncounted(reading, result)), err
	}
	return reply{}, nil
}
