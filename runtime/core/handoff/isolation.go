package handoff

import (
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// isolationReasons says why an edit might want a worktree of its own.
func isolationReasons(task *record.CodingTask, w wording) (reasons []string) {
	needs := policy.CodingWorkflowsRow(task.RecommendedWorkflow).Needs
	if slices.Contains(needs, vocab.ExecutorCapabilityParallelAgents) || w.mentions(policy.ParallelStems) {
		reasons = append(reasons, string(vocab.IsolationReasonParallelWorkers))
	}
	manyFiles := len(task.TargetPaths) > policy.UnconfirmedTargetPaths
	if manyFiles || task.Kind == vocab.TaskKindRefactor || w.mentions(policy.WideStems) {
		reasons = append(reasons, string(vocab.IsolationReasonWideChange))
	}
	if w.mentions(policy.SensitiveStems) {
		reasons = append(reasons, string(vocab.IsolationReasonSensitiveArea))
	}
	return reasons
}

func hasReason(task *record.CodingTask, reason vocab.IsolationReason) bool {
	return slices.Contains(task.IsolationReasons, string(reason))
}

// isolationPlan binds an edit to its workspace when the caller named one or the work wants a worktree.
// Otherwise the workspace is only the caller's folder, which for a bot means little.
func isolationPlan(task *record.CodingTask) record.IsolationPlan {
	plan := record.IsolationPlan{
		Strategy:    vocab.IsolationStrategySameWorkspaceOK,
		RiskLevel:   vocab.IsolationRiskLow,
		ReasonCodes: task.IsolationReasons,
	}
	switch {
	case hasReason(task, vocab.IsolationReasonParallelWorkers):
		plan.Strategy, plan.RiskLevel = vocab.IsolationStrategyWorktreeRequired, vocab.IsolationRiskHigh
	case hasReason(task, vocab.IsolationReasonWideChange):
		plan.Strategy, plan.RiskLevel = vocab.IsolationStrategyWorktreeRecommended, vocab.IsolationRiskHigh
	case hasReason(task, vocab.IsolationReasonSensitiveArea):
		plan.RiskLevel = vocab.IsolationRiskMedium
	}
	wantsWorktree := plan.Strategy != vocab.IsolationStrategySameWorkspaceOK
	plan.WorkspaceBound = mayEdit(task) && (task.WorkspaceNamed || wantsWorktree)
	return plan
}
