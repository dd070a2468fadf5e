package memory

import (
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// Pack returns the approved memories of the project at r.Dir that bear on a task, within
// the byte budget of a handoff. It holds no text of the task.
func Pack(r *env.Reader, task string, executor vocab.Executor) (*record.RecallPack, error) {
	var args op.MemoryRecallArgs
	codec.SetDefaults(&args)
	args.Query = task
	args.Executor = executor
	args.SessionID = record.Ref.Clean(r.Session)
	args.MaxBytes = new(policy.RecallPackBytes)
	return Recall(r, &args)
}

// Recall returns the approved memories that bear on a query.
func Recall(r *env.Reader, args *op.MemoryRecallArgs) (*record.RecallPack, error) {
	observer, observed := hashOf(args.Observer), hashOf(args.Observed)
	isForExecutor := mayGoTo(args.Executor)
	return recall(r, args, nil, func(m *row) bool {
		isArchived := m.state() == vocab.MemoryStateRetired
		switch {
		case m.state() != vocab.MemoryStateApproved && (!isArchived || !args.IncludeArchived):
			return false
		case args.Observer != "" && m.observer != observer:
			return false
		case args.Observed != "":
			return m.observed == observed
		}
		return isForExecutor(m)
	})
}

// mayGoTo returns a test that leaves out what is about another executor.
func mayGoTo(executor vocab.Executor) func(*row) bool {
	var others []hash
	for _, other := range vocab.ExecutorValues {
		if other != executor {
			others = append(others, hashOf(string(other)))
		}
	}
	return func(m *row) bool { return !slices.Contains(others, m.observed) }
}

// RecallRejected returns the candidates that were turned down, that bear on a query and have all of some tags.
func RecallRejected(r *env.Reader, query record.RecallQuery, tags []string) (*record.RecallPack, error) {
	args := &op.MemoryRecallArgs{RecallQuery: query, Executor: vocab.ExecutorGeneric}
	return recall(r, args, tags, func(m *row) bool { return m.state() == vocab.MemoryStateRejected })
}

// A filter says whether a memory is wanted.
type filter = func(*row) bool

func recall(r *env.Reader, args *op.MemoryRecallArgs, tags []string, wanted filter) (*record.RecallPack, error) {
	mode, err := loadPolicy(r.Home)
	if err != nil {
		return nil, err
	}
	l, err := Open(r)
	if err != nil {
		return nil, err
	}
	scope, err := l.scope(args.MemoryScopeArgs)
	if err != nil {
		return nil, err
	}
	pack := &record.RecallPack{
		Enabled: mode.RecallEnabled, ExecutorTarget: args.Executor, Scope: scope,
		TaskRef: record.RecallTask{SHA256: codec.Digest(args.Query), Length: utf8.RuneCountInString(args.Query)},
	}
	if !pack.Enabled {
		pack.FreshnessWarnings = []string{"Project memory is off."}
		return pack, nil
	}
	inScope := seenFrom(scope, args.SessionID)
	hits, err := l.search(args, func(m *row) bool { return inScope(m) && wanted(m) && l.hasTags(m, tags) })
	if err != nil {
		return nil, err
	}
	if l.damaged {
		const warning = "Some lines of project memory cannot be read; `omh memory status` names them."
		pack.FreshnessWarnings = []string{warning}
	}
	return pack, l.fill(pack, hits, args, r.Now)
}

// seenFrom returns a test for the memories of a scope and of a chat. A whole project also sees the global ones.
func seenFrom(scope record.MemoryScope, session string) func(*row) bool {
	own := scopeHash(scope)
	thread := scopeHash(record.MemoryScope{Kind: vocab.MemoryScopeKindThread, Ref: session})
	withGlobal := scope.Kind == vocab.MemoryScopeKindProject
	return func(m *row) bool { return m.scope == own || m.scope == thread || m.global && withGlobal }
}

func (l *Library) hasTags(r *row, tags []string) bool {
	if len(tags) == 0 {
		return true
	}
	m, err := l.read(r)
	if err != nil {
		return false
	}
	isMissing := func(tag string) bool { return !slices.Contains(m.Tags, strings.ToLower(tag)) }
	return !slices.ContainsFunc(tags, isMissing)
}

// search returns the relevant memories in the order that the query asks for. With no query, all are relevant.
func (l *Library) search(args *op.MemoryRecallArgs, wanted func(*row) bool) (hits []*hit, err error) {
	text := queryText(args.Query)
	switch {
	case l.isEmpty():
		return nil, nil // every handoff asks, and most projects have no memory
	case text != "":
		hits, err = l.rank(newQuery(wordsOf(text)), wanted)
	default:
		err = l.scan(func(r *row, _ []byte) {
			if wanted(r) {
				hits = append(hits, &hit{row: *r})
			}
		})
	}
	wantsRecent := args.Intent == vocab.RecallIntentAuto && asksForRecent(text)
	if text == "" || args.Intent == vocab.RecallIntentTemporal || wantsRecent {
		slices.SortFunc(hits, newestFirst)
	}
	return hits, err
}

// queryText returns the part of a text that recall reads.
func queryText(text string) string {
	return strings.TrimSpace(match.Head(text, policy.RecallQueryBytes))
}

func asksForRecent(query string) bool {
	terms := match.Terms(query)
	return slices.ContainsFunc(match.Terms(strings.Join(policy.RecencyCues, " ")), func(cue string) bool {
		return utf8.RuneCountInString(cue) > 1 && slices.Contains(terms, cue)
	})
}
