package agentlog

import (
	"cmp"

	"omh/generated/record"
)

// Add returns what two pieces of work used together. A figure that neither reported stays absent.
func Add(a, b record.ExecutorUsage) record.ExecutorUsage {
	return record.ExecutorUsage{
		InputTokens:       sum(a.InputTokens, b.InputTokens),
		CachedInputTokens: sum(a.CachedInputTokens, b.CachedInputTokens),
		OutputTokens:      sum(a.OutputTokens, b.OutputTokens),
		CostUSD:           sum(a.CostUSD, b.CostUSD),
	}
}

// enterSession notes which session the next events belong to. The totals of a new one start from nothing.
func (r *Reader) enterSession(id string) {
	if id == "" || id == r.summary.SessionRef {
		return
	}
	if r.summary.SessionRef != "" {
		r.earlierSessions = r.summary.Usage
		r.session = record.ExecutorUsage{}
	}
	r.summary.SessionRef = id
}

// sessionUsed takes a session's totals. Both executors count from its start, also after
// it was resumed, so a later figure replaces an earlier one.
func (r *Reader) sessionUsed(total record.ExecutorUsage) {
	r.session = record.ExecutorUsage{
		InputTokens:       cmp.Or(total.InputTokens, r.session.InputTokens),
		CachedInputTokens: cmp.Or(total.CachedInputTokens, r.session.CachedInputTokens),
		OutputTokens:      cmp.Or(total.OutputTokens, r.session.OutputTokens),
		CostUSD:           cmp.Or(total.CostUSD, r.session.CostUSD),
	}
	r.summary.Usage = Add(r.earlierSessions, r.session)
}

// figures is an event's usage. A figure of an unexpected type is unknown, and does not cost us the event.
type figures map[string]any

func (f figures) count(name string) *int {
	if n, ok := f[name].(float64); ok && n >= 0 && n < 1<<53 {
		return new(int(n))
	}
	return nil
}

// sum adds the figures that were reported, and is nil when none was.
func sum[N int | float64](reported ...*N) *N {
	var total *N
	for _, figure := range reported {
		if figure == nil || *figure < 0 {
			continue
		}
		if total == nil {
			total = new(N)
		}
		*total += *figure
	}
	return total
}
