package handoff

import (
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/skills"
)

// addHandoff gives work that the gate cleared the contract of its executor.
func addHandoff(p *record.PreparedCoding, snapshot *record.CapabilitySnapshot, now time.Time) {
	task, executor, mode := &p.Delegation, policy.ExecutorsRow(p.SelectedExecutorProfile), policy.OwnerModesRow(p.WorkOwnerMode)
	h := record.Handoff{
		SelectedExecutorProfile: executor.Profile, WorkOwnerMode: mode.Mode, Dispatchable: p.Dispatchable,
		DispatchContract: mode.DispatchContract, RecordingContract: mode.RecordingContract,
		Invocation:         record.HandoffInvocation{Mode: mode.InvocationMode, ToolLabel: executor.Label, DispatchTextTemplate: request.Placeholder},
		Scope:              abridge(task.TargetPaths, policy.PromptListBytes, "and %d more that the request names"),
		NonGoals:           limits(&p.ActionGate.AuthorityEnvelope),
		AcceptanceCriteria: task.AcceptanceCriteria, Verification: task.Verification,
		Review:        record.HandoffReview{Required: task.ReviewRequired, Workflow: task.ReviewWorkflow},
		IsolationPlan: p.IsolationPlan, TaskAuthorityEnvelope: p.ActionGate.AuthorityEnvelope,
		ExecutorLocalWorkflow: localWorkflow(executor, task.RecommendedWorkflow, p.Dispatchable, snapshot, now),
	}
	h.PromptTemplate = prompt(task, &h)
	p.ExecutorSelection.Status = mode.Status
	switch mode.Mode {
	case vocab.WorkOwnerModeExternalExecutor:
		skill := executor.SkillPrefix + task.RecommendedWorkflow
		if local := h.ExecutorLocalWorkflow; local != nil && local.Dispatchability.CandidateInvocationDispatchable {
			h.Invocation.DispatchTextTemplate = local.Candidate.Invocation.Template
			h.PromptTemplate = skill + " " + h.PromptTemplate
		}
		p.ExecutorHandoff = &record.ExecutorHandoff{
			Handoff: h, ExecutorTarget: executor.Profile, CodexSkill: skill,
			CodexInvocation: record.CodexInvocation{Skill: skill, DispatchTextTemplate: h.Invocation.DispatchTextTemplate},
			ReportContract: record.ReportContract{
				AllowedStatuses: vocab.TerminalResultValues,
				RequiredFields:  []string{"status", "changed_files", "commits", "tests_run", "blockers", "evidence_refs"},
			},
		}
	case vocab.WorkOwnerModeRuntimeHandoff:
		p.RuntimeHandoff = &record.RuntimeHandoff{
			Handoff: h, RuntimeProfile: record.RuntimeProfile{Profile: executor.Profile, Label: executor.Label},
			ObservationContract: record.ObservationContract{AllowedEvents: vocab.RuntimeEventValues, StatusLadder: vocab.RunStepValues},
		}
	default:
		p.PromptHandoff = &record.PromptHandoff{Handoff: h}
	}
}

// localWorkflow names the workflow as the executor's own skill. Only a recorded snapshot can
// show that it is there: omh never looks inside another program's folders.
func localWorkflow(executor *record.ExecutorRow, workflow string, dispatchable bool, snapshot *record.CapabilitySnapshot, now time.Time) *record.LocalWorkflow {
	skill := skills.Lookup(workflow)
	if executor.SkillKind == "" || skill == nil {
		return nil
	}
	local := &record.LocalWorkflow{
		Profile: executor.Profile, Status: "unknown", RoutedWorkflow: skill.Name,
		Candidate:       record.LocalSkill{Kind: executor.SkillKind, SkillID: skill.Name, Invocation: record.LocalInvocation{Mode: executor.SkillMode}},
		Dispatchability: record.LocalDispatchability{HandoffDispatchable: dispatchable, Reason: "availability_not_observed"},
	}
	if executor.SkillPrefix != "" {
		name := skill.Name
		if executor.Profile == vocab.ExecutorHermes {
			name = skill.Display
		}
		local.Candidate.Invocation.Template = executor.SkillPrefix + name + " " + request.Placeholder
	}
	can := &local.Dispatchability
	switch classify(vocab.ExecutorCapabilityLocalWorkflow, skill.Name, snapshot, now) {
	case vocab.FitReasonHostObservedUnavailable:
		local.Status, can.Reason = "observed_unavailable", "candidate_observed_unavailable"
	case vocab.FitReasonHostObservedAvailable:
		local.Status = "observed_available"
		switch {
		case executor.SkillPrefix == "":
			can.Reason = "descriptor_only"
		case dispatchable:
			can.Reason, can.CandidateInvocationDispatchable = "observed_available_ask_before_dispatch", true
		default:
			can.Reason = "parent_handoff_prepare_only"
		}
	default:
		return local
	}
	local.Availability = new(snapshot.Capabilities[string(vocab.ExecutorCapabilityLocalWorkflow)])
	return local
}
