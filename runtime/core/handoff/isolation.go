package handoff

import (
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// Why an edit might want a worktree.
const (
	reasonParallel  = "parallel_workers"
	reasonWide      = "wide_change"
	reasonSensitive = "sensitive_area"
)

func isolationReasons(task *record.CodingTask, g gist) (reasons []string) {
	workflow := policy.CodingWorkflowsRow(task.RecommendedWorkflow)
	if slices.Contains(workflow.Needs, vocab.ExecutorCapabilityParallelAgents) || g.mentions(policy.ParallelStems) {
		reasons = append(reasons, reasonParallel)
	}
	if len(task.TargetPaths) > policy.UnconfirmedTargetPaths || task.Kind == vocab.TaskKindRefactor || g.mentions(policy.WideStems) {
		reasons = append(reasons, reasonWide)
	}
	if g.mentions(policy.SensitiveStems) {
		reasons = append(reasons, reasonSensitive)
	}
	return reasons
}

// isolationPlan binds an edit to its workspace when the caller named one or the work wants a
// worktree. Otherwise the workspace is only the caller's folder, which for a bot means little.
func isolationPlan(task *record.CodingTask) record.IsolationPlan {
	plan := record.IsolationPlan{Strategy: vocab.IsolationStrategySameWorkspaceOK, RiskLevel: vocab.IsolationRiskLow, ReasonCodes: task.IsolationReasons}
	switch has := func(reason string) bool { return slices.Contains(task.IsolationReasons, reason) }; {
	case has(reasonParallel):
		plan.Strategy, plan.RiskLevel = vocab.IsolationStrategyWorktreeRequired, vocab.IsolationRiskHigh
	case has(reasonWide):
		plan.Strategy, plan.RiskLevel = vocab.IsolationStrategyWorktreeRecommended, vocab.IsolationRiskHigh
	case has(reasonSensitive):
		plan.RiskLevel = vocab.IsolationRiskMedium
	}
	edits := task.Kind != "" && policy.TaskBriefsRow(task.Kind).Edits
	plan.WorkspaceBound = edits && (task.WorkspaceNamed || plan.Strategy != vocab.IsolationStrategySameWorkspaceOK)
	return plan
}
