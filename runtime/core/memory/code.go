package memory

import (
	"errors"
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// An approval code is what a person types after `/omh approve`. It is "m", six digits that find
// the memory, and two that change with it. So it stands for one memory, exactly as it was shown.
const codeLength = 9

func codePrefix(id hash) string { return fmt.Sprintf("m%06x", uint64(id)>>40) }

func codeOf(m *note) string {
	return codePrefix(idHash(m.CandidateID)) + strings.TrimPrefix(reviewRevision(m), revisionPrefix)[:2]
}

// IsCode reports whether a typed code has the form of a memory's.
func IsCode(code string) bool {
	return len(code) == codeLength && code[0] == 'm' && record.Digest.Accepts(code[1:])
}

// Answer takes a person's yes or no to a memory's code, and returns the reply. For a candidate the
// question is whether to keep it. For an approved memory it is whether to replace those that it contradicts.
func Answer(w *env.Writer, code string, yes bool) (reply string, err error) {
	l, m, err := findCode(&w.Reader, code)
	if err != nil {
		return "", err
	}
	decision := Decision{
		Target: record.MemoryTarget{CandidateID: m.CandidateID, CandidateRevision: reviewRevision(m)},
		Event:  vocab.MemoryEventApprove,
		By:     "operator",
	}
	if m.Status == vocab.MemoryStateApproved {
		decision.Replace, decision.KeepBoth = yes, !yes
	} else if !yes {
		decision.Event = vocab.MemoryEventReject
	}
	result, err := l.Decide(w, decision)
	if err != nil {
		return "", err
	}
	return describeAnswer(result), nil
}

// findCode looks in every project, because a chat platform has no current folder.
func findCode(r *env.Reader, code string) (*Library, *note, error) {
	keys, err := registry.Memories.Keys(r.Home)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		l := libraryOf(r.Home, project{key: key})
		found, err := l.choose(func(r *row) bool {
			isOpen := r.state() == vocab.MemoryStatePendingReview || r.state() == vocab.MemoryStateApproved
			return isOpen && strings.HasPrefix(code, codePrefix(r.id))
		})
		if err != nil {
			continue // another project's damaged memory must not block this one
		}
		for _, m := range found {
			if codeOf(m) == code {
				return l, m, nil
			}
		}
	}
	return nil, nil, errors.New("no memory waits under that code; `omh memory review` lists those that do")
}

// describeAnswer repeats the memory in full. The person saw it through a model, and this reply comes from omh.
func describeAnswer(result *record.MemoryDecision) string {
	m := &result.Candidate
	if m.Status == vocab.MemoryStateRejected {
		return "Not kept:\n" + quoted(m.Summary)
	}
	text := strings.TrimSpace(m.Summary + "\n" + m.Content + "\n" + codec.Join(m.Tags))
	parts := []string{"Remembered:", quoted(text)}
	for _, old := range result.Replaced {
		parts = append(parts, "It replaces:", quoted(old.Summary))
	}
	for _, other := range result.Conflicts {
		parts = append(parts, "It seems to contradict:", quoted(other.Summary))
	}
	if len(result.Conflicts) > 0 {
		const choice = "Type `/omh approve %s` to keep only the new one, or `/omh deny %[1]s` if both hold."
		parts = append(parts, fmt.Sprintf(choice, codeOf(m)))
	}
	return strings.Join(parts, "\n")
}

// quoted puts a user's text in a code block, where no chat platform reads it as markup or as a mention.
func quoted(text string) string { return "```\n" + strings.ReplaceAll(text, "```", "'''") + "\n```" }
