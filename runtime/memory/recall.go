package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/match"
)

// Pack returns the approved memories of the project at r.Dir that bear on a task, within
// the byte budget of a handoff. It holds no text of the task.
func Pack(r *env.Reader, task string, executor vocab.Executor) (*record.RecallPack, error) {
	var args op.MemoryRecallArgs
	check.SetDefaults(&args)
	args.Query, args.Executor, args.SessionID, args.MaxChars = task, executor, record.Ref.Clean(r.Session), new(policy.RecallPackBytes)
	return Area{}.MemoryRecall(r, &args)
}

// MemoryRecall implements op.MemoryHandler.
func (Area) MemoryRecall(r *env.Reader, args *op.MemoryRecallArgs) (*record.RecallPack, error) {
	return recall(r, args, nil, func(m *row) bool {
		aboutAnother := m.observed != "" && m.observed != string(args.Executor) && slices.Contains(vocab.ExecutorValues, vocab.Executor(m.observed))
		return (m.state == vocab.MemoryStateApproved || args.IncludeArchived && m.state == vocab.MemoryStateRetired) &&
			(args.Observer == "" || m.observer == args.Observer) &&
			(args.Observed == "" && !aboutAnother || args.Observed != "" && m.observed == args.Observed)
	})
}

// MemoryRejectedRecall implements op.MemoryHandler.
func (Area) MemoryRejectedRecall(r *env.Reader, args *op.MemoryRejectedRecallArgs) (*record.RecallPack, error) {
	request := &op.MemoryRecallArgs{RecallQuery: args.RecallQuery, Executor: vocab.ExecutorGeneric}
	return recall(r, request, args.Tags, func(m *row) bool { return m.state == vocab.MemoryStateRejected })
}

func recall(r *env.Reader, args *op.MemoryRecallArgs, tags []string, wanted func(*row) bool) (*record.RecallPack, error) {
	mode, modeErr := loadPolicy(r.Home)
	s, err := openShelf(r)
	if err = cmp.Or(modeErr, err); err != nil {
		return nil, err
	}
	pack := &record.RecallPack{
		Enabled: mode.RecallEnabled, ExecutorTarget: args.Executor,
		TaskRef: record.RecallTask{SHA256: check.Digest(args.Query), Length: utf8.RuneCountInString(args.Query)},
	}
	if pack.Scope, err = s.scope(args.MemoryScopeArgs); err != nil {
		return nil, err
	}
	if !pack.Enabled {
		pack.FreshnessWarnings = []string{"Project memory is off."}
		return pack, nil
	}
	thread := record.MemoryScope{Kind: vocab.MemoryScopeKindThread, Ref: args.SessionID}
	rows := choose(s.rows, func(m *row) bool {
		everywhere := m.ledger == globalKey && pack.Scope.Kind == vocab.MemoryScopeKindProject
		return (m.scope == pack.Scope || m.scope == thread || everywhere) && wanted(m) && s.hasTags(m, tags)
	})
	if len(s.faults) > 0 {
		pack.FreshnessWarnings = []string{"Some lines of project memory cannot be read; `omh memory status` names them."}
	}
	return pack, s.fill(pack, order(args, rows), args, r.Stamp())
}

func (s *shelf) hasTags(r *row, tags []string) bool {
	if len(tags) == 0 {
		return true
	}
	m, err := r.read(s.home)
	return err == nil && !slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(m.Tags, strings.ToLower(tag)) })
}

// order returns the relevant rows in the order that the query asks for. With no query, all are relevant.
func order(args *op.MemoryRecallArgs, rows []*row) (hits []hit) {
	if len(rows) == 0 {
		return nil
	}
	query := strings.TrimSpace(args.Query[:min(len(args.Query), policy.RecallQueryBytes)])
	if query != "" {
		hits = rank(features(query), rows)
	} else {
		for _, r := range rows {
			hits = append(hits, hit{row: r})
		}
	}
	if query == "" || args.Intent == vocab.RecallIntentTemporal || args.Intent == vocab.RecallIntentAuto && asksForRecent(query) {
		slices.SortStableFunc(hits, newestFirst)
	}
	return hits
}

func asksForRecent(query string) bool {
	return slices.ContainsFunc(match.Terms(strings.Join(policy.RecencyCues, " ")), func(cue string) bool {
		return utf8.RuneCountInString(cue) > 1 && strings.Contains(match.Normalize(query), cue)
	})
}

// fill puts hits into the pack while they fit, and accounts for each one that is left out.
func (s *shelf) fill(pack *record.RecallPack, hits []hit, args *op.MemoryRecallArgs, now check.Time) error {
	room, tried, stale := *cmp.Or(args.MaxChars, new(math.MaxInt)), 0, 0
	for _, h := range hits {
		reason := h.lapse(now)
		if reason == vocab.MemoryOmissionStale && args.IncludeStale || args.IncludeArchived {
			reason = ""
		}
		if reason == "" && tried == args.Limit {
			reason = vocab.MemoryOmissionOverLimit
		} else if reason == "" {
			tried++
			m, err := h.read(s.home)
			if err != nil {
				return err
			}
			item, size := fit(h, m, room)
			if size <= room {
				room -= size
				pack.IncludedRecords, pack.Truncated = append(pack.IncludedRecords, item), pack.Truncated || item.ContentOmitted
				if lapse := h.lapse(now); lapse != "" {
					pack.FreshnessWarnings = append(pack.FreshnessWarnings, fmt.Sprintf("%s is %s.", item.RecordID, lapse))
				}
				continue
			}
			reason = vocab.MemoryOmissionOverBudget
		}
		omit(pack, h, reason)
		if reason == vocab.MemoryOmissionStale {
			stale++
		}
	}
	if pack.RecordCount = len(pack.IncludedRecords); stale > 0 {
		pack.FreshnessWarnings = append(pack.FreshnessWarnings,
			fmt.Sprintf("%d left out as stale: --include-stale shows them, and `omh memory approve <id>` confirms one.", stale))
	}
	return nil
}

// omit counts a hit that is left out, and names the first few.
func omit(pack *record.RecallPack, h hit, reason vocab.MemoryOmission) {
	if pack.OmittedCount++; pack.OmittedCount <= policy.RecallRecords {
		pack.ExcludedRecords = append(pack.ExcludedRecords, record.OmittedMemory{RecordID: h.shownID(), Reason: reason})
	}
	pack.Truncated = pack.Truncated || reason == vocab.MemoryOmissionOverLimit || reason == vocab.MemoryOmissionOverBudget
}

// fit returns a memory as a pack holds it, without its content if there is no room for that, and its size.
func fit(h hit, m *record.MemoryCandidate, room int) (record.RecalledMemory, int) {
	item := record.RecalledMemory{RecordID: h.shownID(), MemoryText: m.MemoryText, Score: int(math.Round(100 * h.score))}
	if m.Status != vocab.MemoryStateApproved && m.Review != nil {
		item.Status, item.Reason = m.Status, m.Review.Reason
	}
	data, _ := check.Encode(&item) // its parts were decoded a moment ago
	if len(data) > room && item.Content != "" {
		item.Content, item.ContentOmitted = "", true
		data, _ = check.Encode(&item)
	}
	return item, len(data)
}
