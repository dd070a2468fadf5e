package handoff

import (
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/core/request"
	"omh/runtime/core/skills"
)

// addHandoff gives work that the gate cleared the contract of its executor.
func addHandoff(p *record.PreparedCoding, snapshot *record.CapabilitySnapshot, now time.Time) {
	task := &p.Delegation
	executor := policy.ExecutorsRow(p.SelectedExecutorProfile)
	mode := policy.OwnerModesRow(p.WorkOwnerMode)
	h := record.Handoff{
		SelectedExecutorProfile: executor.Profile,
		WorkOwnerMode:           mode.Mode,
		Dispatchable:            p.Dispatchable,
		DispatchContract:        mode.DispatchContract,
		RecordingContract:       mode.RecordingContract,
		Invocation: record.HandoffInvocation{
			Mode: mode.InvocationMode, ToolLabel: executor.Label, DispatchTextTemplate: request.Placeholder,
		},
		Scope:                 abridge(task.TargetPaths, policy.PromptListBytes, "and %d more that the request names"),
		NonGoals:              limits(task, &p.ActionGate.AuthorityEnvelope),
		AcceptanceCriteria:    task.AcceptanceCriteria,
		Verification:          task.Verification,
		Review:                record.HandoffReview{Required: task.ReviewRequired, Workflow: task.ReviewWorkflow},
		IsolationPlan:         p.IsolationPlan,
		TaskAuthorityEnvelope: p.ActionGate.AuthorityEnvelope,
		ExecutorLocalWorkflow: localSkill(p, executor, snapshot, now),
	}
	h.PromptTemplate = prompt(task, &h)
	p.ExecutorSelection.Status = mode.Status
	switch mode.Mode {
	case vocab.WorkOwnerModeExternalExecutor:
		p.ExecutorHandoff = executorHandoff(h, executor.SkillPrefix+task.RecommendedWorkflow)
	case vocab.WorkOwnerModeRuntimeHandoff:
		p.RuntimeHandoff = &record.RuntimeHandoff{
			Handoff:        h,
			RuntimeProfile: record.RuntimeProfile{Profile: executor.Profile, Label: executor.Label},
			ObservationContract: record.ObservationContract{
				AllowedEvents: vocab.RuntimeEventValues, StatusLadder: vocab.RunStepValues,
			},
		}
	default:
		p.PromptHandoff = &record.PromptHandoff{Handoff: h}
	}
}

// executorHandoff calls the executor's own skill in the prompt, if the executor was seen to have it.
func executorHandoff(h record.Handoff, skill string) *record.ExecutorHandoff {
	if local := h.ExecutorLocalWorkflow; local != nil && local.Dispatchability.CandidateInvocationDispatchable {
		h.Invocation.DispatchTextTemplate = local.Candidate.Invocation.Template
		h.PromptTemplate = skill + " " + h.PromptTemplate
	}
	return &record.ExecutorHandoff{
		Handoff:         h,
		ExecutorTarget:  h.SelectedExecutorProfile,
		CodexSkill:      skill,
		CodexInvocation: record.CodexInvocation{Skill: skill, DispatchTextTemplate: h.Invocation.DispatchTextTemplate},
		ReportContract: record.ReportContract{
			AllowedStatuses: vocab.TerminalResultValues, RequiredFields: policy.ReportFields,
		},
	}
}

// localSkill names the work's skill as the executor's own. Only a snapshot can show that it is there:
// omh never looks inside another program's folders.
func localSkill(
	p *record.PreparedCoding, executor *record.ExecutorRow, snapshot *record.CapabilitySnapshot, now time.Time,
) *record.LocalWorkflow {
	skill := skills.Lookup(p.Delegation.RecommendedWorkflow)
	if executor.SkillKind == "" || skill == nil {
		return nil
	}
	local := &record.LocalWorkflow{Profile: executor.Profile, RoutedWorkflow: skill.Name}
	local.Candidate = record.LocalSkill{Kind: executor.SkillKind, SkillID: skill.Name}
	local.Candidate.Invocation.Mode = executor.SkillMode
	if executor.SkillPrefix != "" {
		name := skill.Name
		if executor.Profile == vocab.ExecutorHermes {
			name = skill.Display
		}
		local.Candidate.Invocation.Template = executor.SkillPrefix + name + " " + request.Placeholder
	}
	status, reason := vocab.LocalSkillStatusObservedAvailable, vocab.LocalSkillReasonParentHandoffPrepareOnly
	switch known := capabilities.Judge(snapshot, vocab.ExecutorCapabilityLocalWorkflow, skill.Name, now); {
	case known == vocab.FitReasonHostObservedUnavailable:
		status, reason = vocab.LocalSkillStatusObservedUnavailable, vocab.LocalSkillReasonCandidateObservedUnavailable
	case known != vocab.FitReasonHostObservedAvailable:
		status, reason = vocab.LocalSkillStatusUnknown, vocab.LocalSkillReasonAvailabilityNotObserved
	case executor.SkillPrefix == "":
		reason = vocab.LocalSkillReasonDescriptorOnly
	case p.Dispatchable:
		reason = vocab.LocalSkillReasonObservedAvailableAskBeforeDispatch
	}
	local.Status = string(status)
	local.Dispatchability = record.LocalDispatchability{
		HandoffDispatchable:             p.Dispatchable,
		CandidateInvocationDispatchable: reason == vocab.LocalSkillReasonObservedAvailableAskBeforeDispatch,
		Reason:                          string(reason),
	}
	if status != vocab.LocalSkillStatusUnknown {
		local.Availability = new(snapshot.Capabilities[string(vocab.ExecutorCapabilityLocalWorkflow)])
	}
	return local
}
