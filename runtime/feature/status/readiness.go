package status

import (
	"math"
	"path/filepath"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// HermesReadiness implements op.StatusHandler.
func (Area) HermesReadiness(r *env.Reader, _ *op.HermesReadinessArgs) (*record.HermesReadiness, error) {
	found := health.Take(r).Capabilities(latestRunDir(r.Home))
	gaps := roadmap(found)
	isOptional := func(action record.RoadmapAction) bool { return action.Kind == vocab.GapKindOptional }
	result := &record.HermesReadiness{
		Status: vocab.HermesReadinessStatusNeedsSetup, OMHHome: r.Home.Root, HermesHome: r.HermesHome,
		NextActions: slices.DeleteFunc(gaps.NextActions, isOptional),
	}
	if len(gaps.ProductGaps) == 0 {
		result.Status = vocab.HermesReadinessStatusReady
	} else if slices.Equal(gaps.ProductGaps, []vocab.Capability{vocab.CapabilityHermesProgram}) {
		result.Status = vocab.HermesReadinessStatusHermesMissing
	}

	for _, row := range policy.Capabilities {
		if row.Gap == vocab.GapKindOptional {
			continue
		}
		result.NativeSurfaces = append(result.NativeSurfaces, record.NativeSurface{
			ID: string(row.Name), Status: found[row.Name].Status, Message: found[row.Name].Message,
			RequiredForOMH: row.Gap == vocab.GapKindProductGap,
		})
	}
	for _, file := range policy.HermesFiles {
		surface := record.NativeSurface{ID: file.ID, Status: vocab.ProbeStatusMissing, Message: file.Path}
		if disk.Exists(filepath.Join(r.HermesHome, file.Path)) {
			surface.Status = vocab.ProbeStatusAvailable
		}
		result.NativeSurfaces = append(result.NativeSurfaces, surface)
	}
	return result, nil
}

// RuntimeTeamReadiness implements op.StatusHandler.
func (Area) RuntimeTeamReadiness(r *env.Reader, args *op.RuntimeTeamReadinessArgs) (*record.TeamReadiness, error) {
	limit := policy.TeamTargets
	switch {
	case args.All:
		limit = math.MaxInt
	case args.Limit != nil:
		limit = *args.Limit
	}
	survey := health.Take(r)
	team := teamReadiness(survey, survey.Capabilities(latestRunDir(r.Home)))
	team.ObservedRuntime = observedEvents(r, limit)
	return team, nil
}

func teamReadiness(survey *health.Survey, found health.Capabilities) *record.TeamReadiness {
	const name = vocab.CapabilityTeamWorkerReadiness
	row := *policy.CapabilitiesRow(name)
	team := &record.TeamReadiness{Status: found[name].Status, Message: found[name].Message}
	team.SkillSurfaces, team.InstalledSkillCount = survey.Skills(row)
	if !found.Has(name) {
		team.NextAction = row.Fix
	}
	return team
}
