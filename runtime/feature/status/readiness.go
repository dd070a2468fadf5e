package status

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/core/skills"
	"omh/runtime/feature/install"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// HermesReadiness implements op.StatusHandler.
func (Area) HermesReadiness(r *env.Reader, _ *op.HermesReadinessArgs) (*record.HermesReadiness, error) {
	f := survey(r).probe()
	roadmap := f.roadmap()
	result := &record.HermesReadiness{
		Status: either(len(roadmap.ProductGaps) == 0, "ready", "needs_setup"), OMHHome: r.Home.Root, HermesHome: r.HermesHome,
		NextActions: slices.DeleteFunc(roadmap.NextActions, func(a record.RoadmapAction) bool { return a.Kind == vocab.GapKindOptional }),
	}
	for _, gap := range policy.CapabilityGaps {
		if found := f.of(gap.Name); gap.Gap != vocab.GapKindOptional {
			result.NativeSurfaces = append(result.NativeSurfaces, record.NativeSurface{
				ID: string(gap.Name), Status: found.Status, RequiredForOMH: gap.Gap == vocab.GapKindProductGap, Message: found.Message,
			})
		}
	}
	for _, file := range policy.HermesFiles {
		result.NativeSurfaces = append(result.NativeSurfaces, record.NativeSurface{
			ID: file.ID, Status: presence(disk.Exists(filepath.Join(r.HermesHome, file.Path))), Message: file.Path,
		})
	}
	return result, nil
}

func presence(there bool) vocab.ProbeStatus {
	if there {
		return vocab.ProbeStatusAvailable
	}
	return vocab.ProbeStatusMissing
}

// RuntimeTeamReadiness implements op.StatusHandler.
func (Area) RuntimeTeamReadiness(r *env.Reader, args *op.RuntimeTeamReadinessArgs) (*record.TeamReadiness, error) {
	limit := policy.TeamTargets
	switch {
	case args.All && args.Limit != nil:
		return nil, errors.New("--all and --limit exclude each other; give one")
	case args.All:
		limit = math.MaxInt
	case args.Limit != nil:
		limit = *args.Limit
	}
	sessions, err := observedSessions(r.Home)
	seen, observed, trees := &record.TeamObservations{}, map[vocab.RuntimeEvent]bool{}, runs.Fingerprints(r)
	scan := func(target runs.Target) {
		evidence, err := runs.Load(r, target)
		if seen.TargetsScanned++; err != nil {
			seen.Errors = append(seen.Errors, describe(err))
			return
		}
		evidence.Fingerprint = trees
		for _, event := range claims.Status(evidence).RuntimeObservation.ObservedEvents {
			observed[event] = true
		}
	}
	for _, id := range runs.Recent(r.Home, limit) {
		scan(runs.Run(id))
	}
	for _, id := range sessions[:min(len(sessions), limit)] {
		scan(runs.Session(id))
	}
	seen.ObservedEvents = slices.DeleteFunc(slices.Clone(vocab.RuntimeEventValues), func(event vocab.RuntimeEvent) bool { return !observed[event] })
	team := survey(r).team()
	team.ObservedRuntime = seen
	return team, err
}

// observedSessions returns the sessions that have a journal, the one that was written last first.
func observedSessions(home store.Reader) ([]string, error) {
	ids, err := registry.SessionObservations.Keys(home)
	written := map[string]time.Time{}
	for _, id := range ids {
		path, _ := registry.SessionObservations.Path(home, id)
		if info, err := os.Stat(path); err == nil {
			written[id] = info.ModTime()
		}
	}
	return slices.SortedFunc(maps.Keys(written), func(a, b string) int { return cmp.Or(written[b].Compare(written[a]), cmp.Compare(a, b)) }), err
}

func (s *site) team() *record.TeamReadiness {
	const capability = vocab.CapabilityTeamWorkerReadiness
	needed := policy.CapabilitySkillSets[slices.IndexFunc(policy.CapabilitySkillSets, func(set record.CapabilitySkills) bool { return set.Capability == capability })]
	team := &record.TeamReadiness{}
	team.SkillSurfaces, team.InstalledSkillCount = s.skills(needed.Names)
	if team.Status = presence(team.InstalledSkillCount == len(needed.Names)); team.Status != vocab.ProbeStatusAvailable {
		team.NextAction = policy.CapabilityGaps[slices.Index(vocab.CapabilityValues, capability)].Fix
	}
	return team
}

// skills says which of some skills of the catalog are installed, and how many.
func (s *site) skills(names []string) (each []record.TeamSkill, installed int) {
	for _, name := range names {
		there := disk.Exists(install.SkillPath(s.Home, skills.Lookup(name)))
		if each = append(each, record.TeamSkill{Name: name, InstalledForHermes: there}); there {
			installed++
		}
	}
	return each, installed
}
