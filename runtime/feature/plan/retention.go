package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/plan"
	"omh/runtime/core/retention"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Artifacts lists the plans for gc. Plans for the same request are revisions of one another. The folder is
// Hermes' too, so a file that omh did not name or cannot read always stays.
func Artifacts(r *env.Reader) (all []retention.Artifact, err error) {
	dir := plan.Folder(r.HermesHome)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name, isPlan := strings.CutSuffix(entry.Name(), ".md"); isPlan && entry.Type().IsRegular() {
			all = append(all, artifact(r, name, filepath.Join(dir, entry.Name())))
		}
	}
	return all, nil
}

func artifact(r *env.Reader, id, path string) retention.Artifact {
	f, err := plan.Load(r, path)
	if err != nil || f.Created().IsZero() {
		return retention.Artifact{ID: id, Path: path, Keep: "it cannot be read as a plan of omh's"}
	}
	a := retention.Artifact{
		ID:         id,
		Path:       path,
		Line:       f.RequestDigest(),
		Created:    f.Created(),
		Superseded: f.Status == vocab.PlanStatusSuperseded,
		Companion:  f.UntouchedNote(),
	}
	if f.Status == vocab.PlanStatusAccepted || f.WasAccepted() {
		a.Keep = "it is an accepted plan"
	} else if f.HoldsWork() {
		a.Keep = "someone has written in it"
	}
	return a
}

// VariantArtifacts lists the plan variants for gc. Those with one parent and one name are revisions of one another.
func VariantArtifacts(r *env.Reader) (all []retention.Artifact, err error) {
	variants, faults := registry.PlanVariants.List(r.Home)
	for _, v := range variants {
		if path, err := registry.PlanVariants.Path(r.Home, v.VariantID); err == nil {
			all = append(all, retention.Artifact{
				ID: v.VariantID, Path: path, Line: v.ParentPlanSHA256 + " " + v.Name, Created: v.CreatedAt.Time(),
			})
		}
	}
	return all, store.Unreadable(faults)
}
