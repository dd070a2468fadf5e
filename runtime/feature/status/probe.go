package status

import (
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/kit/env"
)

// Probe implements op.StatusHandler.
func (Area) Probe(r *env.Reader, args *op.ProbeArgs) (*record.Probe, error) {
	survey := health.Take(r)
	found := survey.Capabilities(latestRunDir(r.Home))
	probe := &record.Probe{
		OMHHome: r.Home.Root, HermesHome: r.HermesHome,
		TargetTopology:          *survey.Targets.Topology,
		TeamWorkerReadiness:     *teamReadiness(survey, found),
		PluginDistributionReady: found.Has(vocab.CapabilityOMHPluginBundle),
		PluginRuntimeObserved:   found.Has(vocab.CapabilityPluginRuntimeObserved),
		MCPHostSessionObserved:  found.Has(vocab.CapabilityMCPHostSession),
	}
	probe.PluginRuntimeActive = probe.PluginRuntimeObserved && survey.PluginEvents[0].NativeIntegrationActive
	probe.NativeIntegrationClaimReady = probe.PluginDistributionReady && probe.PluginRuntimeActive
	for _, name := range vocab.CapabilityValues {
		capability := found[name]
		if r.Surface != env.CLI {
			capability.Evidence = ""
		}
		probe.Capabilities = append(probe.Capabilities, capability)
	}
	if args.IncludeParity {
		probe.ParityMatrix = parity(found)
	}
	if args.IncludeRoadmap {
		probe.CapabilityGapRoadmap = roadmap(found)
	}
	return probe, nil
}

// parity groups the capabilities by the feature that needs them.
func parity(found health.Capabilities) *record.ParityMatrix {
	matrix := &record.ParityMatrix{}
	for _, axis := range policy.ParityAxes {
		row := record.ParityRow{ID: axis.ID, Lacking: slices.DeleteFunc(slices.Clone(axis.Needs), found.Has)}
		switch len(row.Lacking) {
		case 0:
			row.Status = vocab.ParityStatusAvailable
		case len(axis.Needs):
			row.Status = vocab.ParityStatusMissing
		default:
			row.Status = vocab.ParityStatusPartial
		}
		matrix.Capabilities = append(matrix.Capabilities, row)
	}
	return matrix
}

// roadmap lists the capabilities that are not available, and each step that helps once, setup first.
func roadmap(found health.Capabilities) *record.GapRoadmap {
	var actions []record.RoadmapAction
	gaps := map[vocab.GapKind][]vocab.Capability{}
	for _, kind := range vocab.GapKindValues {
		for _, row := range policy.Capabilities {
			if row.Gap == kind && !found.Has(row.Name) {
				gaps[kind] = append(gaps[kind], row.Name)
				actions = withAction(actions, row)
			}
		}
	}
	return &record.GapRoadmap{
		ProductGaps: gaps[vocab.GapKindProductGap], EvidenceGaps: gaps[vocab.GapKindEvidenceGap],
		OptionalOrHostUnknowns: gaps[vocab.GapKindOptional], NextActions: actions,
	}
}

// withAction adds a capability to the action that provides it.
func withAction(actions []record.RoadmapAction, row record.CapabilityRow) []record.RoadmapAction {
	for i := range actions {
		if actions[i].Label == row.Fix {
			actions[i].Capabilities = append(actions[i].Capabilities, row.Name)
			return actions
		}
	}
	action := record.RoadmapAction{Kind: row.Gap, Label: row.Fix, Capabilities: []vocab.Capability{row.Name}}
	return append(actions, action)
}
