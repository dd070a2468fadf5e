package health

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/hosts"
	"omh/runtime/core/skills"
	"omh/runtime/kit/disk"
)

// Capabilities says of each capability whether this installation has it.
type Capabilities map[vocab.Capability]record.ProbedCapability

// Has reports whether a capability is available.
func (c Capabilities) Has(name vocab.Capability) bool {
	return c[name].Status == vocab.ProbeStatusAvailable
}

// Capabilities starts no program. latestRun is the folder of the latest run, or "".
func (s *Survey) Capabilities(latestRun string) Capabilities {
	checks := s.checkFiles()
	all := Capabilities{}
	for _, row := range policy.Capabilities {
		var found record.ProbedCapability
		switch {
		case len(row.Checks) > 0:
			found = s.byChecks(row, checks)
		case len(row.Skills) > 0:
			found = s.bySkills(row)
		default:
			found = s.byRecords(row.Name, latestRun)
		}
		found.Name = row.Name
		all[row.Name] = found
	}
	return all
}

// byChecks makes a capability available if each of its checks was made and passed.
func (s *Survey) byChecks(row record.CapabilityRow, checks []record.DoctorCheck) record.ProbedCapability {
	found := record.ProbedCapability{Status: vocab.ProbeStatusAvailable, Evidence: s.placeOf(row.Name)}
	for _, name := range row.Checks {
		i := slices.IndexFunc(checks, func(check record.DoctorCheck) bool { return check.Name == name })
		switch {
		case i < 0:
			found.Status, found.Message = s.withoutCheck(row.Name)
			return found
		case checks[i].Severity != vocab.CheckSeverityOK:
			found.Status = vocab.ProbeStatusMissing
			found.Message = checks[i].Message
			return found
		}
		found.Message = cmp.Or(found.Message, checks[i].Message)
	}
	return found
}

// withoutCheck explains a capability whose check was left out.
func (s *Survey) withoutCheck(name vocab.Capability) (vocab.ProbeStatus, string) {
	switch faults := s.Faults(); {
	case name == vocab.CapabilityMCPHostConfig: // the user may have written an entry by hand
		return vocab.ProbeStatusUnknown, "setup's entry is in no host's config"
	case len(faults) > 0:
		return vocab.ProbeStatusUnknown, faults[0]
	}
	return vocab.ProbeStatusMissing, "omh is not set up"
}

// placeOf names the file or folder that the checks of a capability look at.
func (s *Survey) placeOf(name vocab.Capability) string {
	switch name {
	case vocab.CapabilityExternalSkillDirs:
		return s.Hermes.ConfigPath()
	case vocab.CapabilityManagedSkills:
		return s.Layout.SkillsDir()
	case vocab.CapabilityOMHPluginBundle:
		return s.Hermes.OMHPluginDir()
	default:
		return ""
	}
}

// Skills says which of the skills that a capability needs are installed, and how many.
func (s *Survey) Skills(row record.CapabilityRow) (each []record.TeamSkill, installed int) {
	for _, name := range row.Skills {
		there := disk.Exists(s.Layout.SkillPath(skills.Lookup(name)))
		each = append(each, record.TeamSkill{Name: name, InstalledForHermes: there})
		if there {
			installed++
		}
	}
	return each, installed
}

// bySkills makes a capability available if its skills are installed, and Hermes' model can use them.
func (s *Survey) bySkills(row record.CapabilityRow) record.ProbedCapability {
	_, installed := s.Skills(row)
	found := record.ProbedCapability{
		Status: vocab.ProbeStatusMissing, Evidence: s.Layout.SkillsDir(),
		Message: fmt.Sprintf("%d of %d skills installed", installed, len(row.Skills)),
	}
	if installed < len(row.Skills) {
		return found
	}
	if !s.Layout.ScannedBy(s.Hermes, s.Config) {
		found.Message += ", but Hermes does not scan them"
		return found
	}
	for _, toolset := range row.Toolsets {
		has := func(platform string) bool { return s.Config.HasToolset(platform, toolset) }
		if !slices.ContainsFunc(s.Config.Platforms(), has) {
			found.Message += ", but the " + toolset + " toolset is off"
			return found
		}
	}
	found.Status = vocab.ProbeStatusAvailable
	return found
}

// byRecords settles a capability whose absence is no fault, so that doctor has no check for it.
func (s *Survey) byRecords(name vocab.Capability, latestRun string) record.ProbedCapability {
	targets, _ := registry.Targets.Path(s.Home, "")
	events, _ := registry.PluginObservations.Path(s.Home, hosts.HomeID(s.HermesHome))
	switch name {
	case vocab.CapabilityHermesProgram:
		check := s.checkHermesProgram()
		return present(check.Severity == vocab.CheckSeverityOK, "", check.Message, check.Message)
	case vocab.CapabilityPluginDirExists:
		dir := s.Hermes.OMHPluginDir()
		return present(disk.Exists(dir), dir, "the folder is there", "the folder is not there")
	case vocab.CapabilityPluginRuntimeObserved:
		return seen(s.loaded(), events, s.lastLoad(), s.checkLoaded().Message)
	case vocab.CapabilityNativeHooks:
		fired := slices.ContainsFunc(s.PluginEvents, func(o *record.PluginObservation) bool { return o.Hook != "" })
		return seen(fired && s.loaded(), events, "a hook has fired", "no hook has fired lately")
	case vocab.CapabilityMCPBridgeServer:
		binary := s.Layout.BinaryPath()
		if !disk.Exists(binary) {
			binary, _ = exec.LookPath(policy.Name)
		}
		return present(binary != "", binary, "a host can start omh", "omh is not installed, nor on PATH")
	case vocab.CapabilityMCPBridgeRuntime:
		return s.byMCPEvent(vocab.BasisMeasured)
	case vocab.CapabilityMCPHostSession:
		return s.byMCPEvent(vocab.BasisReported)
	case vocab.CapabilityWrapperMetadata:
		return present(latestRun != "", latestRun, "a run is on record", "no run is on record")
	case vocab.CapabilityTargetRegistry:
		target, known := s.Targets.Targets[hosts.HomeID(s.HermesHome)]
		since := fmt.Sprintf("this Hermes home is known since %s, through %s", target.ObservedAt, target.Source)
		return present(known, targets, since, "this Hermes home is not known")
	default: // the topology
		agents := s.Targets.Topology.ActiveAgentCount
		found := present(true, targets, fmt.Sprint("agents: ", agents), "")
		if agents == 0 {
			found.Status = vocab.ProbeStatusUnknown
		}
		return found
	}
}

// loaded reports whether Hermes has loaded the plugin, and has not gone on without it since.
func (s *Survey) loaded() bool {
	if len(s.PluginEvents) == 0 {
		return false
	}
	_, passedOver := s.sessionWithoutPlugin()
	return !passedOver
}

func (s *Survey) byMCPEvent(basis vocab.Basis) record.ProbedCapability {
	ledger, _ := registry.MCPSessions.Path(s.Home, string(basis))
	if event := hosts.LastMCPEvent(s.Reader, basis); event != nil {
		return seen(true, ledger, fmt.Sprintf("%s, %s", basis, event.RecordedAt), "")
	}
	return seen(false, ledger, "", "nothing is on record")
}

// present describes a thing that is either there or missing.
func present(there bool, evidence, ifThere, ifNot string) record.ProbedCapability {
	if there {
		return record.ProbedCapability{Status: vocab.ProbeStatusAvailable, Evidence: evidence, Message: ifThere}
	}
	return record.ProbedCapability{Status: vocab.ProbeStatusMissing, Evidence: evidence, Message: ifNot}
}

// seen describes a thing that may work even if nobody has seen it to.
func seen(observed bool, evidence, ifSeen, ifNot string) record.ProbedCapability {
	found := present(observed, evidence, ifSeen, ifNot)
	if !observed {
		found.Status = vocab.ProbeStatusUnverified
	}
	return found
}
