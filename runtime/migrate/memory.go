package migrate

import (
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/git"
	"omh/runtime/memory"
)

type oldMemory struct {
	Summary    string           `json:"summary"`
	Type       vocab.MemoryType `json:"record_type"`
	Tags       []string         `json:"tags"`
	ApprovedAt check.Time       `json:"approved_at"`
	Admission  struct {
		State string `json:"state"`
		By    string `json:"reviewer_claim"`
	} `json:"admission"`
	Scope struct {
		Kind vocab.MemoryScopeKind `json:"kind"`
		Ref  string                `json:"ref"`
	} `json:"scope"`
	Retention struct {
		Class vocab.MemoryRetention `json:"class"`
		Days  *int                  `json:"ttl_days"`
	} `json:"retention"`
	Staleness struct {
		Days *int `json:"stale_after_days"`
	} `json:"staleness"`
}

// readMemories takes the global records and those of the current project. The old home
// knows a project only by a digest, so another project's can be placed only from inside it.
func (old *Old) readMemories(r *env.Reader, dir string) {
	here := projectRefs(r)
	var elsewhere, narrow, pending int
	for _, path := range filesIn(filepath.Join(dir, "memory"), "records/*.json") {
		var m oldMemory
		switch err := read(path, &m); {
		case err != nil || !strings.HasPrefix(m.Admission.State, "approved"):
			old.leave("the memory %s, which cannot be read or is not approved", filepath.Base(path))
		case m.Scope.Kind == vocab.MemoryScopeKindUserGlobal || m.Scope.Kind == vocab.MemoryScopeKindProject && slices.Contains(here, m.Scope.Ref):
			old.memories = append(old.memories, m)
		case m.Scope.Kind == vocab.MemoryScopeKindProject:
			elsewhere++
		default:
			narrow++
		}
	}
	for _, path := range filesIn(filepath.Join(dir, "memory"), "candidates/*.json") {
		var candidate struct {
			Status string `json:"status"`
		}
		if read(path, &candidate) != nil || candidate.Status != "approved" {
			pending++
		}
	}
	if elsewhere > 0 {
		old.leave("%d approved memory record(s) of other projects; run `omh setup --migrate` inside each one to import its own", elsewhere)
	}
	if narrow > 0 {
		old.leave("%d memory record(s) scoped to one run, thread, target or user", narrow)
	}
	if pending > 0 {
		old.leave("%d memory candidate(s) that were not approved", pending)
	}
}

// projectRefs returns what the old program could have called the current project: the
// identity in its own file, or a digest of a remote's host and path.
func projectRefs(r *env.Reader) (refs []string) {
	root := r.Dir
	if repo, err := git.Discover(r.Dir); err == nil {
		root = repo.Root
		for _, url := range repo.RemoteURLs(r.Context) {
			refs = append(refs, "repo:"+check.Digest(hostAndPath(url))[:32])
		}
	}
	var file struct {
		Identity string `json:"identity"`
	}
	if read(filepath.Join(root, ".omh", "project-identity.json"), &file) == nil {
		refs = append(refs, file.Identity)
	}
	return refs
}

// hostAndPath spells https://user@Host/a/b.git and git@host:a/b alike, as host/a/b.
func hostAndPath(url string) string {
	_, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = strings.Replace(url, ":", "/", 1)
	}
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndex(host, "@")+1:]
	return strings.ToLower(host) + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}

func (old *Old) importMemories(w *env.Writer) error {
	if len(old.memories) == 0 {
		return nil
	}
	approved := make([]memory.Approved, len(old.memories))
	for i, m := range old.memories {
		capture := memory.Defaults(m.Summary)
		capture.Tags, capture.ScopeKind, capture.TTLDays, capture.StaleAfterDays = m.Tags, m.Scope.Kind, m.Retention.Days, m.Staleness.Days
		take(&capture.Type, m.Type, vocab.MemoryTypeValues)
		take(&capture.RetentionClass, m.Retention.Class, vocab.MemoryRetentionValues)
		approved[i] = memory.Approved{Capture: capture, By: m.Admission.By, At: m.ApprovedAt}
	}
	_, skipped, err := memory.Import(w, approved)
	for _, reason := range skipped {
		old.leave("%v", reason)
	}
	return err
}
