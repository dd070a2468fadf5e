package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/retention"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Artifacts lists the plans for gc. Plans for the same request are revisions of one another.
// The folder is Hermes' too, so a file that omh did not name or cannot read always stays,
// as does a context note that someone has written in.
func Artifacts(r *env.Reader) (all []retention.Artifact, err error) {
	entries, err := os.ReadDir(folder(r.HermesHome))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name, isPlan := strings.CutSuffix(entry.Name(), ".md")
		if !isPlan || !entry.Type().IsRegular() {
			continue
		}
		a := retention.Artifact{ID: name, Path: filepath.Join(folder(r.HermesHome), entry.Name()), Keep: "it cannot be read as a plan of omh's"}
		created, unnamed := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
		if f, err := read(a.Path); err == nil && unnamed == nil {
			a.Keep, a.Line, a.Created, a.Superseded = "", f.header.TaskDigest, created, f.Status == vocab.PlanStatusSuperseded
			if f.Status == vocab.PlanStatusAccepted || f.header.Accepted != "" {
				a.Keep = "it is an accepted plan"
			} else if !f.over() && f.header.Scaffold != bodyDigest(f.body) {
				a.Keep = "someone has written in it"
			}
			if note, err := os.ReadFile(contextPath(a.Path, f.header.TaskDigest)); err == nil && codec.Digest(note) == f.header.Note {
				a.Companion = contextPath(a.Path, f.header.TaskDigest)
			}
		}
		all = append(all, a)
	}
	return all, nil
}

// VariantArtifacts lists the plan variants for gc. Those with one parent and one name are revisions of one another.
func VariantArtifacts(r *env.Reader) (all []retention.Artifact, err error) {
	variants, faults := registry.PlanVariants.List(r.Home)
	for _, v := range variants {
		if path, err := registry.PlanVariants.Path(r.Home, v.VariantID); err == nil {
			all = append(all, retention.Artifact{ID: v.VariantID, Path: path, Line: v.ParentPlanSHA256 + " " + v.Name, Created: v.CreatedAt.Time()})
		}
	}
	return all, store.Unreadable(faults)
}
