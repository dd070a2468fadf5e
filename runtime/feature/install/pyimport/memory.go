package pyimport

import (
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/memory"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

type oldMemory struct {
	file       string
	Summary    string           `json:"summary"`
	Type       vocab.MemoryType `json:"record_type"`
	Tags       []string         `json:"tags"`
	SourceRef  string           `json:"source_ref"`
	ApprovedAt codec.Time       `json:"approved_at"`
	Admission  struct {
		State string `json:"state"`
		By    string `json:"reviewer_claim"`
	} `json:"admission"`
	Scope struct {
		Kind vocab.MemoryScopeKind `json:"kind"`
		Ref  string                `json:"ref"`
	} `json:"scope"`
	Perspective struct {
		Observer string `json:"observer"`
		Observed string `json:"observed"`
	} `json:"perspective"`
	Attention struct {
		Tier string `json:"tier"`
	} `json:"attention"`
	Retention struct {
		Class     vocab.MemoryRetention `json:"class"`
		ExpiresAt codec.Time            `json:"expires_at"`
	} `json:"retention"`
	Revalidation struct {
		Deadline codec.Time `json:"deadline"`
	} `json:"revalidation"`
}

func (m oldMemory) approved() memory.Approved {
	capture := memory.Defaults(m.Summary)
	capture.Tags = m.Tags
	capture.Observer = m.Perspective.Observer
	capture.Observed = m.Perspective.Observed
	capture.TTLDays = m.daysUntil(m.Retention.ExpiresAt)
	capture.StaleAfterDays = m.daysUntil(m.Revalidation.Deadline)
	take(&capture.Type, m.Type, vocab.MemoryTypeValues)
	take(&capture.RetentionClass, m.Retention.Class, vocab.MemoryRetentionValues)
	if record.Ref.Accepts(m.SourceRef) && !codec.HasSecret(m.SourceRef) {
		capture.SourceRef = m.SourceRef
	}
	capture.ScopeKind = m.Scope.Kind
	if m.Scope.Kind != vocab.MemoryScopeKindProject && m.Scope.Kind != vocab.MemoryScopeKindUserGlobal {
		capture.ScopeRef = m.Scope.Ref
	}
	return memory.Approved{Name: m.file, Capture: capture, By: m.Admission.By, At: m.ApprovedAt}
}

// daysUntil counts from the approval. The dates are what hold: a user can give one outright, and confirming moves it.
func (m oldMemory) daysUntil(date codec.Time) *int {
	if date == "" {
		return nil
	}
	days := math.Round(date.Time().Sub(m.ApprovedAt.Time()).Hours() / 24)
	return new(min(max(int(days), 1), policy.MemoryDays))
}

// readMemories returns the approved memories: those of projects by their old identity, and the rest.
func (old *Old) readMemories() (ofProject map[string][]oldMemory, rest []oldMemory) {
	ofProject = map[string][]oldMemory{}
	var archived, pending int
	for _, path := range filesIn(old.dir, "memory/records/*.json") {
		m := oldMemory{file: filepath.Base(path)}
		switch err := read(path, &m); {
		case err != nil || !strings.HasPrefix(m.Admission.State, "approved"):
			old.leave("the memory %s, which cannot be read or is not approved", m.file)
		case m.Attention.Tier == "archive":
			archived++
		case m.Scope.Kind == vocab.MemoryScopeKindProject:
			ofProject[m.Scope.Ref] = append(ofProject[m.Scope.Ref], m)
		default:
			rest = append(rest, m)
		}
	}
	for _, path := range filesIn(old.dir, "memory/candidates/*.json") {
		var candidate struct {
			Status string `json:"status"`
		}
		if read(path, &candidate) != nil || candidate.Status != "approved" {
			pending++
		}
	}
	if archived > 0 {
		old.leave("%d memory record(s) that you archived", archived)
	}
	if pending > 0 {
		old.leave("%d memory candidate(s) that were not approved", pending)
	}
	return ofProject, rest
}

// place gives each project's memories to every clone of it that can be found, as they
// shared them before. Only the identities in wanted are searched for.
func (old *Old) place(r *env.Reader, ofProject map[string][]oldMemory, wanted []string) {
	found, seen := map[string]bool{}, map[string]bool{}
	give := func(root string, eligible []string) {
		if seen[root] {
			return
		}
		seen[root] = true
		for _, ref := range identities(r, root) {
			if slices.Contains(eligible, ref) {
				old.memories[root] = append(old.memories[root], ofProject[ref]...)
				found[ref] = true
			}
		}
	}
	give(projectRoot(r.Dir), slices.Collect(maps.Keys(ofProject)))
	if len(wanted) > 0 {
		for root := range otherProjects(r) {
			give(root, wanted)
		}
	}
	for _, ref := range wanted {
		if !found[ref] {
			old.waiting = append(old.waiting, codec.Digest(ref))
			old.leave("%d approved memory record(s) of a project that was not found, such as %s; "+
				"run `omh setup --migrate` inside it",
				len(ofProject[ref]), codec.Quote(codec.Redact(ofProject[ref][0].Summary)))
		}
	}
}

func (old *Old) importMemories(w *env.Writer) error {
	err := old.importInto(*w, w.Dir, old.unplaced)
	for _, root := range slices.Sorted(maps.Keys(old.memories)) {
		err = errors.Join(err, old.importInto(*w, root, old.memories[root]))
	}
	return err
}

func (old *Old) importInto(w env.Writer, dir string, memories []oldMemory) error {
	if len(memories) == 0 {
		return nil
	}
	approved := make([]memory.Approved, len(memories))
	for i, m := range memories {
		approved[i] = m.approved()
	}
	w.Dir = dir
	_, skipped, err := memory.Import(&w, approved)
	for _, reason := range skipped {
		old.leave("%v", reason)
	}
	return err
}
