package agentlog

import (
	"cmp"
	"slices"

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
	RateLimit struct {
		Status string `json:"status"`
	} `json:"rate_limit_info"`

	IsError bool       `json:"is_error"`
	Result  string     `json:"result"`
	Denials []struct{} `json:"permission_denials"`
	Cost    *float64   `json:"total_cost_usd"`
	Usage   figures    `json:"usage"`
}

type claudeBlock struct {
	Type  string `json:"type"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		Command any `json:"command"`
	} `json:"input"`
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
}

func (r *Reader) readClaude(kind string, data []byte) bool {
	var e claudeEvent
	if !decode(data, &e) {
		return false
	}
	switch kind {
	case "system":
		if e.Subtype == "init" {
			r.summary.SessionRef = e.SessionID
			r.begin()
		}
	case "assistant", "user":
		var blocks []claudeBlock
		decode(e.Message.Content, &blocks)
		for _, block := range blocks {
			r.claudeBlock(block)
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

func (r *Reader) claudeBlock(block claudeBlock) {
	switch block.Type {
	case "tool_use":
		command, _ := block.Input.Command.(string)
		switch {
		case slices.Contains([]string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, block.Name):
			r.await(block.ID, true)
		case block.Name == "Bash" && r.isTest(command):
			r.await(block.ID, false)
			r.see(vocab.ProgressStageTestsStarted)
		default:
			r.see(vocab.ProgressStageRepoExploration)
		}
	case "tool_result":
		switch call, awaited := r.answered(block.ToolUseID); {
		case !awaited:
		case !call.Edit:
			r.testEnded(!block.IsError)
		case !block.IsError:
			r.edited()
		}
	}
}

// await remembers an edit or a test run, whose result decides a stage.
func (r *Reader) await(id string, edit bool) {
	r.answered(id) // a log that is read again repeats its calls
	if calls := r.summary.AwaitedCalls; id != "" {
		calls = append(calls, record.AwaitedCall{ID: record.Ref.Clean(id), Edit: edit})
		r.summary.AwaitedCalls = calls[max(0, len(calls)-policy.StreamAwaitedCalls):]
	}
}

// answered returns an awaited call, and forgets it.
func (r *Reader) answered(id string) (call record.AwaitedCall, awaited bool) {
	calls, id := r.summary.AwaitedCalls, record.Ref.Clean(id)
	i := slices.IndexFunc(calls, func(c record.AwaitedCall) bool { return c.ID == id })
	if i < 0 {
		return call, false
	}
	call = calls[i]
	r.summary.AwaitedCalls = slices.Delete(calls, i, i+1)
	return call, true
}

func (r *Reader) claudeResult(e *claudeEvent) {
	usage, cached := &r.summary.Usage, e.Usage.count("cache_read_input_tokens")
	// Claude Code leaves cached input out of input_tokens, where Codex counts it in.
	usage.InputTokens = sum(usage.InputTokens, e.Usage.count("input_tokens"), cached, e.Usage.count("cache_creation_input_tokens"))
	usage.CachedInputTokens = sum(usage.CachedInputTokens, cached)
	usage.OutputTokens = sum(usage.OutputTokens, e.Usage.count("output_tokens"))
	usage.CostUSD = sum(usage.CostUSD, e.Cost)
	r.summary.SessionRef = cmp.Or(r.summary.SessionRef, e.SessionID)
	r.summary.Denials += len(e.Denials)
	switch {
	case e.IsError || e.Subtype != "success":
		r.trouble(cmp.Or(e.Result, e.Subtype))
		r.stopped()
	case len(e.Denials) > 0 && !r.summary.Edited:
		// "success" only says that the model stopped talking.
		r.trouble("its permissions refused a tool call, and it changed nothing")
		r.stopped()
	default:
		r.completed()
	}
}
