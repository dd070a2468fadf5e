package app

import (
	_ "omh/generated/enforcers" // Linked so that a boundary cannot outlive its enforcer.
	"omh/generated/op"
	"omh/runtime/chat"
	"omh/runtime/coding"
	"omh/runtime/evidence"
	"omh/runtime/evidence/retention"
	"omh/runtime/fanout"
	"omh/runtime/goal"
	"omh/runtime/hooks"
	"omh/runtime/install"
	"omh/runtime/learning"
	"omh/runtime/loop"
	"omh/runtime/mcp"
	"omh/runtime/memory"
	"omh/runtime/models"
	"omh/runtime/plan"
	"omh/runtime/route"
	"omh/runtime/safety"
	"omh/runtime/schema"
	"omh/runtime/settings"
	"omh/runtime/state"
	"omh/runtime/status"
	"omh/runtime/verify"
	"omh/runtime/work"
)

// areas supplies each area when one of its operations runs. An area that the spec names
// and this type lacks does not compile.
type areas struct{}

func (areas) Chat() op.ChatHandler { return chat.Area{} }

func (areas) Coding() op.CodingHandler { return coding.Area{} }

// Evidence is given the kinds of generated file that gc may remove.
func (areas) Evidence() op.EvidenceHandler {
	return evidence.Area{Artifacts: []retention.Kind{
		{Name: "hermes_plan", List: plan.Artifacts},
		{Name: "plan_variant", List: plan.VariantArtifacts},
		{Name: "operation_artifact", List: work.Artifacts},
		{Name: "skill_draft", List: learning.Drafts},
	}}
}

func (areas) Fanout() op.FanoutHandler { return fanout.Area{} }

func (areas) Goal() op.GoalHandler { return goal.Area{} }

func (areas) Hooks() op.HooksHandler { return hooks.Area{} }

// Install is given the doctor checks of the other areas.
func (areas) Install() op.InstallHandler {
	return install.Area{Checkers: []install.Checker{status.Checks, evidence.Health, models.Health}}
}

func (areas) Learning() op.LearningHandler { return learning.Area{} }

func (areas) Loop() op.LoopHandler { return loop.Area{} }

// MCP is given the other areas to serve, and a way to record their use.
func (a areas) MCP() op.MCPHandler {
	return mcp.Area{Handlers: a, Used: status.ObserveMCPCall}
}

func (areas) Memory() op.MemoryHandler { return memory.Area{} }

func (areas) Models() op.ModelsHandler { return models.Area{} }

func (areas) Plan() op.PlanHandler { return plan.Area{} }

func (areas) Route() op.RouteHandler { return route.Area{} }

func (areas) Safety() op.SafetyHandler { return safety.Area{} }

func (areas) Schema() op.SchemaHandler { return schema.Area{} }

func (areas) Settings() op.SettingsHandler { return settings.Area{} }

func (areas) State() op.StateHandler { return state.Area{} }

func (areas) Status() op.StatusHandler { return status.Area{} }

func (areas) Verify() op.VerifyHandler { return verify.Area{} }

func (areas) Work() op.WorkHandler { return work.Area{} }
