package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// Pack returns the approved memories of the project at r.Dir that bear on a task, within
// the byte budget of a handoff. It holds no text of the task.
func Pack(r *env.Reader, task string, executor vocab.Executor) (*record.RecallPack, error) {
	var args op.MemoryRecallArgs
	codec.SetDefaults(&args)
	args.Query, args.Executor, args.SessionID, args.MaxBytes = task, executor, record.Ref.Clean(r.Session), new(policy.RecallPackBytes)
	return Area{}.MemoryRecall(r, &args)
}

// MemoryRecall implements op.MemoryHandler.
func (Area) MemoryRecall(r *env.Reader, args *op.MemoryRecallArgs) (*record.RecallPack, error) {
	var others []mark // the executors that the pack is not for
	for _, executor := range vocab.ExecutorValues {
		if executor != args.Executor {
			others = append(others, markOf(string(executor)))
		}
	}
	observer, observed := markOf(args.Observer), markOf(args.Observed)
	return recall(r, args, nil, func(m *row) bool {
		return (m.state() == vocab.MemoryStateApproved || args.IncludeArchived && m.state() == vocab.MemoryStateRetired) &&
			(args.Observer == "" || m.observer == observer) &&
			(args.Observed == "" && !slices.Contains(others, m.observed) || m.observed == observed)
	})
}

// MemoryRejectedRecall implements op.MemoryHandler.
func (Area) MemoryRejectedRecall(r *env.Reader, args *op.MemoryRejectedRecallArgs) (*record.RecallPack, error) {
	request := &op.MemoryRecallArgs{RecallQuery: args.RecallQuery, Executor: vocab.ExecutorGeneric}
	return recall(r, request, args.Tags, func(m *row) bool { return m.state() == vocab.MemoryStateRejected })
}

func recall(r *env.Reader, args *op.MemoryRecallArgs, tags []string, wanted func(*row) bool) (*record.RecallPack, error) {
	mode, modeErr := loadPolicy(r.Home)
	s, err := openShelf(r)
	if err = cmp.Or(modeErr, err); err != nil {
		return nil, err
	}
	pack := &record.RecallPack{
		Enabled: mode.RecallEnabled, ExecutorTarget: args.Executor,
		TaskRef: record.RecallTask{SHA256: codec.Digest(args.Query), Length: utf8.RuneCountInString(args.Query)},
	}
	if pack.Scope, err = s.scope(args.MemoryScopeArgs); err != nil {
		return nil, err
	}
	if !pack.Enabled {
		pack.FreshnessWarnings = []string{"Project memory is off."}
		return pack, nil
	}
	scope, thread := scopeMark(pack.Scope), scopeMark(record.MemoryScope{Kind: vocab.MemoryScopeKindThread, Ref: args.SessionID})
	withGlobal := pack.Scope.Kind == vocab.MemoryScopeKindProject
	hits, err := s.search(args, func(m *row) bool {
		return (m.scope == scope || m.scope == thread || m.global && withGlobal) && wanted(m) && s.hasTags(m, tags)
	})
	if err != nil {
		return nil, err
	}
	if s.damaged {
		pack.FreshnessWarnings = []string{"Some lines of project memory cannot be read; `omh memory status` names them."}
	}
	return pack, s.fill(pack, hits, args, r.Now)
}

func (s *shelf) hasTags(r *row, tags []string) bool {
	if len(tags) == 0 {
		return true
	}
	m, err := s.read(r)
	return err == nil && !slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(m.Tags, strings.ToLower(tag)) })
}

// search returns the relevant memories in the order that the query asks for. With no query, all are relevant.
func (s *shelf) search(args *op.MemoryRecallArgs, wanted func(*row) bool) (hits []*hit, err error) {
	query := strings.TrimSpace(args.Query[:min(len(args.Query), policy.RecallQueryBytes)])
	switch {
	case !slices.ContainsFunc(s.indexes(), func(ix index) bool { return disk.Exists(ix.ledgerPath()) }):
		return nil, nil // every handoff asks, and most projects have no memory
	case query != "":
		hits, err = s.rank(query, wanted)
	default:
		err = s.scan(func(r *row, _ []byte) {
			if wanted(r) {
				hits = append(hits, &hit{row: *r})
			}
		})
	}
	if query == "" || args.Intent == vocab.RecallIntentTemporal || args.Intent == vocab.RecallIntentAuto && asksForRecent(query) {
		slices.SortFunc(hits, newestFirst)
	}
	return hits, err
}

func asksForRecent(query string) bool {
	terms := match.Terms(query)
	return slices.ContainsFunc(match.Terms(strings.Join(policy.RecencyCues, " ")), func(cue string) bool {
		return utf8.RuneCountInString(cue) > 1 && slices.Contains(terms, cue)
	})
}

// fill puts hits into the pack while they fit. It counts those that are left out, and names the first few.
func (s *shelf) fill(pack *record.RecallPack, hits []*hit, args *op.MemoryRecallArgs, now time.Time) (err error) {
	room, tried, stale := *cmp.Or(args.MaxBytes, args.MaxChars, new(math.MaxInt)), 0, 0
	for _, h := range hits {
		reason := h.lapse(now)
		if reason == vocab.MemoryOmissionStale && args.IncludeStale || args.IncludeArchived {
			reason = ""
		}
		if reason == "" && tried == args.Limit {
			reason = vocab.MemoryOmissionOverLimit
		}
		var m *record.MemoryCandidate
		if reason == "" || pack.OmittedCount < policy.RecallRecords {
			if m, err = s.read(&h.row); err != nil {
				return err
			}
		}
		if reason == "" {
			tried++
			if item, size := fit(m, h.score, room, args.MaxBytes != nil); size <= room {
				room -= size
				include(pack, item, h.lapse(now))
				continue
			}
			reason = vocab.MemoryOmissionOverBudget
		}
		if pack.OmittedCount++; pack.OmittedCount <= policy.RecallRecords {
			pack.ExcludedRecords = append(pack.ExcludedRecords, record.OmittedMemory{RecordID: shownID(m), Reason: reason})
		}
		if reason == vocab.MemoryOmissionStale {
			stale++
		}
		pack.Truncated = pack.Truncated || reason == vocab.MemoryOmissionOverLimit || reason == vocab.MemoryOmissionOverBudget
	}
	if stale > 0 {
		pack.FreshnessWarnings = append(pack.FreshnessWarnings,
			fmt.Sprintf("%d left out as stale: --include-stale shows them, and `omh memory approve <id>` confirms one.", stale))
	}
	return nil
}

func include(pack *record.RecallPack, item record.RecalledMemory, lapse vocab.MemoryOmission) {
	pack.IncludedRecords, pack.Truncated = append(pack.IncludedRecords, item), pack.Truncated || item.ContentOmitted
	if pack.RecordCount++; lapse != "" {
		pack.FreshnessWarnings = append(pack.FreshnessWarnings, fmt.Sprintf("%s is %s.", item.RecordID, lapse))
	}
}

// fit returns a memory as a pack holds it, without its content if there is no room for that, and its size.
func fit(m *record.MemoryCandidate, score float64, room int, asJSON bool) (record.RecalledMemory, int) {
	item := record.RecalledMemory{RecordID: shownID(m), MemoryText: m.MemoryText, Score: int(math.Round(100 * score))}
	if m.Status != vocab.MemoryStateApproved && m.Review != nil {
		item.Status, item.Reason = m.Status, m.Review.Reason
	}
	size := func() int {
		if !asJSON {
			return utf8.RuneCountInString(item.Summary + item.Content)
		}
		data, _ := codec.Encode(&item) // its parts were decoded a moment ago
		return len(data)
	}
	if item.Content != "" && size() > room {
		item.Content, item.ContentOmitted = "", true
	}
	return item, size()
}
