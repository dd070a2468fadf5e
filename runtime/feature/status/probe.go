package status

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"omh/generated/catalog"
	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/runs"
	"omh/runtime/core/settings"
	"omh/runtime/feature/install"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// findings holds the probe's result for each capability, in the order of the vocabulary.
type findings []record.ProbedCapability

func (f findings) of(name vocab.Capability) *record.ProbedCapability {
	return &f[slices.Index(vocab.CapabilityValues, name)]
}

func (f findings) has(name vocab.Capability) bool {
	return f.of(name).Status == vocab.ProbeStatusAvailable
}

// note records a capability as available if it holds, and with the other status if not.
func (f findings) note(name vocab.Capability, holds bool, otherwise vocab.ProbeStatus, evidence, message string) {
	if holds {
		otherwise = vocab.ProbeStatusAvailable
	}
	*f.of(name) = record.ProbedCapability{Name: name, Status: otherwise, Evidence: evidence, Message: message}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// Probe implements op.StatusHandler.
func (Area) Probe(r *env.Reader, args *op.ProbeArgs) (*record.Probe, error) {
	s := survey(r)
	f := s.probe()
	p := &record.Probe{
		OMHHome: r.Home.Root, HermesHome: r.HermesHome, Capabilities: f, TargetTopology: *s.targets.Topology, TeamWorkerReadiness: *s.team(),
		PluginDistributionReady: f.has(vocab.CapabilityOMHPluginBundle), PluginRuntimeObserved: f.has(vocab.CapabilityPluginRuntimeObserved),
		MCPHostSessionObserved: f.has(vocab.CapabilityMCPHostSession),
	}
	p.PluginRuntimeActive = p.PluginRuntimeObserved && s.lastEvent.NativeIntegrationActive
	p.NativeIntegrationClaimReady = p.PluginDistributionReady && p.PluginRuntimeActive
	if args.IncludeParity {
		p.ParityMatrix = f.parity()
	}
	if args.IncludeRoadmap {
		p.CapabilityGapRoadmap = f.roadmap()
	}
	if r.Surface != env.CLI {
		for i := range f {
			f[i].Evidence = ""
		}
	}
	return p, nil
}

func (s *site) probe() findings {
	f := make(findings, len(vocab.CapabilityValues))
	s.probeSkills(f)
	s.probePlugin(f)
	s.probeMCP(f)

	latest := runs.Latest(s.Home)
	f.note(vocab.CapabilityWrapperMetadata, latest != "", vocab.ProbeStatusMissing, runs.Dir(s.Home, latest), either(latest != "", "a run is on record", "no run is on record"))
	file, _ := registry.Targets.Path(s.Home, "")
	_, known := s.targets.Targets[hosts.HomeID(s.HermesHome)]
	f.note(vocab.CapabilityTargetRegistry, known, vocab.ProbeStatusMissing, file, either(known, "this Hermes home is known", "this Hermes home is not known"))
	agents := s.targets.Topology.ActiveAgentCount
	f.note(vocab.CapabilityTargetTopology, agents > 0, vocab.ProbeStatusUnknown, file, fmt.Sprint("agents: ", agents))
	git, err := exec.LookPath("git")
	f.note(vocab.CapabilityWorktreeCreator, err == nil, vocab.ProbeStatusMissing, git, either(err == nil, "git is on PATH", "git is not on PATH"))
	return f
}

func (s *site) probeSkills(f findings) {
	scanned := install.Scanned(s.Home, s.hermes, s.config)
	f.note(vocab.CapabilityExternalSkillDirs, scanned, vocab.ProbeStatusMissing, s.hermes.ConfigPath(), either(scanned, "Hermes scans omh's skills", "Hermes does not scan omh's skills"))
	if s.configErr != nil {
		f.note(vocab.CapabilityExternalSkillDirs, false, vocab.ProbeStatusUnknown, s.hermes.ConfigPath(), describe(s.configErr))
	}
	var on []string
	for _, skill := range settings.EnabledSkills(s.settings) {
		on = append(on, skill.Name)
	}
	dir := filepath.Dir(filepath.Dir(install.SkillPath(s.Home, &catalog.Skills[0])))
	for _, set := range slices.Concat(policy.CapabilitySkillSets, []record.CapabilitySkills{{Capability: vocab.CapabilityManagedSkills, Names: on}}) {
		_, installed := s.skills(set.Names)
		f.note(set.Capability, installed == len(set.Names), vocab.ProbeStatusMissing, dir, fmt.Sprintf("%d of %d skills installed", installed, len(set.Names)))
	}
}

func (s *site) probePlugin(f findings) {
	there := disk.Exists(s.hermes.OMHPluginDir())
	f.note(vocab.CapabilityPluginDirExists, there, vocab.ProbeStatusMissing, s.hermes.OMHPluginDir(), either(there, "the folder is there", "the folder is not there"))
	f.note(vocab.CapabilityOMHPluginBundle, s.plugin.Status == vocab.PluginStateReady, vocab.ProbeStatusMissing, s.hermes.OMHPluginDir(), "the plugin is "+string(s.plugin.Status))

	ledger, _ := registry.PluginObservations.Path(s.Home, hosts.HomeID(s.HermesHome))
	loaded, _, message := s.loading()
	f.note(vocab.CapabilityPluginRuntimeObserved, loaded, vocab.ProbeStatusUnverified, ledger, message)
	fired := loaded && slices.ContainsFunc(hosts.PluginEvents(s.Reader), func(o *record.PluginObservation) bool { return o.Hook != "" })
	f.note(vocab.CapabilityNativeHooks, fired, vocab.ProbeStatusUnverified, ledger, either(fired, "a hook has fired", "no hook has fired lately"))
}

// probeMCP keeps a config, a call and a host's session apart: none of them shows another.
func (s *site) probeMCP(f findings) {
	binary := install.BinaryPath(s.Home)
	if !disk.Exists(binary) {
		binary, _ = exec.LookPath(policy.Name)
	}
	f.note(vocab.CapabilityMCPBridgeServer, binary != "", vocab.ProbeStatusMissing, binary, either(binary != "", "a host can start omh", "omh is not installed, nor on PATH"))

	f.note(vocab.CapabilityMCPHostConfig, false, vocab.ProbeStatusUnknown, "", "setup's entry is in no host's config")
	configs, _ := managed.Configs(install.UndoDir(s.Home))
	for _, config := range slices.DeleteFunc(configs, func(c managed.Config) bool { return c.Format == splice.YAML }) {
		if holds, _ := config.Holds(); holds {
			f.note(vocab.CapabilityMCPHostConfig, true, "", config.Path, "a host's config names the server")
		}
	}
	for name, basis := range map[vocab.Capability]vocab.Basis{vocab.CapabilityMCPBridgeRuntime: vocab.BasisMeasured, vocab.CapabilityMCPHostSession: vocab.BasisReported} {
		ledger, _ := registry.MCPSessions.Path(s.Home, string(basis))
		event, message := hosts.LastMCPEvent(s.Reader, basis), "nothing is on record"
		if event != nil {
			message = fmt.Sprintf("%s, %s", basis, event.RecordedAt)
		}
		f.note(name, event != nil, vocab.ProbeStatusUnverified, ledger, message)
	}
}

func (f findings) parity() *record.ParityMatrix {
	matrix := &record.ParityMatrix{}
	for _, axis := range policy.ParityAxes {
		lacking := slices.DeleteFunc(slices.Clone(axis.Needs), f.has)
		status := either(len(lacking) == 0, "available", either(len(lacking) < len(axis.Needs), "partial", "missing"))
		matrix.Capabilities = append(matrix.Capabilities, record.ParityRow{ID: axis.ID, Status: status, Lacking: lacking})
	}
	return matrix
}

// roadmap lists each step once, setup first.
func (f findings) roadmap() *record.GapRoadmap {
	m := &record.GapRoadmap{}
	lists := map[vocab.GapKind]*[]vocab.Capability{
		vocab.GapKindProductGap: &m.ProductGaps, vocab.GapKindEvidenceGap: &m.EvidenceGaps, vocab.GapKindOptional: &m.OptionalOrHostUnknowns,
	}
	for _, kind := range vocab.GapKindValues {
		for _, gap := range policy.CapabilityGaps {
			if gap.Gap != kind || f.has(gap.Name) {
				continue
			}
			*lists[kind] = append(*lists[kind], gap.Name)
			i := slices.IndexFunc(m.NextActions, func(a record.RoadmapAction) bool { return a.Label == gap.Fix })
			if i < 0 {
				i, m.NextActions = len(m.NextActions), append(m.NextActions, record.RoadmapAction{Kind: kind, Label: gap.Fix})
			}
			m.NextActions[i].Capabilities = append(m.NextActions[i].Capabilities, gap.Name)
		}
	}
	return m
}
