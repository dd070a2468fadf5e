package agentlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

type claudeEvent struct {
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`
	Message   struct {
		// Content is a string in a user's own turn, and otherwise a list of blocks.
		Content jsontext.Value `json:"content"`
	} `json:"message"`
	// Parent is set in the messages of a subagent.
	Parent string `json:"parent_tool_use_id"`
	// ToolDetails is a text after an error, and otherwise an object that depends on the tool.
	ToolDetails jsontext.Value `json:"tool_use_result"`
	RateLimit   struct {
		Status string `json:"status"`
	} `json:"rate_limit_info"`

	// These tell how a command in the background ended.
	ToolUseID string `json:"tool_use_id"`
	Status    any    `json:"status"`

	IsError bool       `json:"is_error"`
	Result  string     `json:"result"`
	Errors  []any      `json:"errors"`
	Denials []struct{} `json:"permission_denials"`
	// Cost and ByModel are totals for the session so far, with its subagents. Usage is for one turn, without them.
	Cost    *float64           `json:"total_cost_usd"`
	ByModel map[string]figures `json:"modelUsage"`
	Usage   figures            `json:"usage"`
}

type claudeBlock struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		Command any `json:"command"`
	} `json:"input"`
	ToolUseID string         `json:"tool_use_id"`
	IsError   bool           `json:"is_error"`
	Content   jsontext.Value `json:"content"`
}

func (r *Reader) readClaude(kind string, data []byte) bool {
	var e claudeEvent
	if !decode(data, &e) {
		return false
	}
	switch kind {
	case "system":
		r.claudeSystem(&e)
	case "assistant", "user":
		var blocks []claudeBlock
		decode(e.Message.Content, &blocks)
		for _, block := range blocks {
			switch {
			case block.Type == "tool_use":
				r.claudeCall(block)
			case block.Type == "tool_result" && (block.IsError || !inBackground(&e, block)):
				r.callEnded(block.ToolUseID, !block.IsError)
			case block.Type == "text" && kind == "assistant" && e.Parent == "":
				r.said(block.Text)
			}
		}
	case "rate_limit_event":
		r.summary.Limited = e.RateLimit.Status == "rejected"
	case "result":
		r.claudeResult(&e)
	default:
		return false
	}
	return true
}

func (r *Reader) claudeSystem(e *claudeEvent) {
	switch {
	case e.Subtype == "init":
		r.enterSession(e.SessionID)
		r.begin()
	case e.Subtype == "task_notification" && (e.Status == "completed" || e.Status == "failed"):
		r.callEnded(e.ToolUseID, e.Status == "completed")
	}
}

func (r *Reader) claudeCall(block claudeBlock) {
	command, _ := block.Input.Command.(string)
	switch {
	case slices.Contains([]string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, block.Name):
		r.await(record.AwaitedCall{ID: block.ID, Edit: true})
	case (block.Name == "Bash" || block.Name == "PowerShell") && isTest(command):
		r.await(record.AwaitedCall{ID: block.ID})
		r.see(vocab.ProgressStageTestsStarted)
	default:
		r.see(vocab.ProgressStageRepoExploration)
	}
}

// inBackground reports whether a tool's result only says that its command has not finished. That happens
// when the model asks for it, and when the command reaches its timeout. The real end is a later event.
func inBackground(e *claudeEvent, result claudeBlock) bool {
	var details struct {
		TaskID      string `json:"backgroundTaskId"`
		Interrupted bool   `json:"interrupted"`
	}
	if decode(e.ToolDetails, &details) {
		return details.TaskID != "" || details.Interrupted
	}
	// The results of a subagent's tools come without details.
	text := string(result.Content)
	return strings.Contains(text, "in background with ID") || strings.Contains(text, "to the background (ID")
}

// await remembers an edit or a test run, whose result decides a stage.
func (r *Reader) await(call record.AwaitedCall) {
	if call.ID == "" {
		return
	}
	r.forget(call.ID) // A log that is read again repeats its calls.
	call.ID = record.Ref.Clean(call.ID)
	calls := r.summary.AwaitedCalls
	calls = append(calls, call)
	r.summary.AwaitedCalls = calls[max(0, len(calls)-policy.StreamAwaitedCalls):]
}

// forget takes a call from the awaited ones, and returns it.
func (r *Reader) forget(id string) (call record.AwaitedCall, awaited bool) {
	id = record.Ref.Clean(id)
	calls := r.summary.AwaitedCalls
	i := slices.IndexFunc(calls, func(c record.AwaitedCall) bool { return c.ID == id })
	if i < 0 {
		return call, false
	}
	call = calls[i]
	r.summary.AwaitedCalls = slices.Delete(calls, i, i+1)
	return call, true
}

func (r *Reader) callEnded(id string, succeeded bool) {
	switch call, awaited := r.forget(id); {
	case !awaited:
	case !call.Edit:
		r.testEnded(succeeded)
	case succeeded:
		r.edited()
	}
}

func (r *Reader) claudeResult(e *claudeEvent) {
	r.enterSession(e.SessionID)
	r.claudeUsage(e)
	r.summary.Denials += len(e.Denials)
	switch {
	case e.IsError || e.Subtype != "success":
		var causes []string
		for _, cause := range e.Errors {
			if text, isText := cause.(string); isText {
				causes = append(causes, text)
			}
		}
		r.trouble(cmp.Or(e.Result, strings.Join(causes, "; "), e.Subtype))
		r.stopped()
	case len(e.Denials) > 0 && !r.summary.Edited:
		// "success" only says that the model stopped talking.
		r.trouble("its permissions refused a tool call, and it changed nothing")
		r.stopped()
	default:
		r.said(e.Result)
		r.completed()
	}
}

// claudeUsage counts cached input in InputTokens, as Codex does. Claude Code gives it apart.
func (r *Reader) claudeUsage(e *claudeEvent) {
	tokens := func(f figures, input, cacheRead, cacheWrite, output string) record.ExecutorUsage {
		return record.ExecutorUsage{
			InputTokens:       sum(f.count(input), f.count(cacheRead), f.count(cacheWrite)),
			CachedInputTokens: f.count(cacheRead),
			OutputTokens:      f.count(output),
		}
	}
	var total record.ExecutorUsage
	for _, f := range e.ByModel {
		total = Add(total, tokens(f, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"))
	}
	if total == (record.ExecutorUsage{}) {
		total = Add(r.session,
			tokens(e.Usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"))
	}
	total.CostUSD = sum(e.Cost)
	r.sessionUsed(total)
}
