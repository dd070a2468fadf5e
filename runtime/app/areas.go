package app

import (
	_ "omh/generated/enforcers" // Linked so that a boundary cannot outlive its enforcer.
	"omh/generated/op"
	"omh/generated/vocab"
	"omh/runtime/core/health"
	"omh/runtime/core/hosts"
	"omh/runtime/core/retention"
	"omh/runtime/feature/chat"
	"omh/runtime/feature/coding"
	"omh/runtime/feature/deliverable"
	"omh/runtime/feature/evidence"
	"omh/runtime/feature/fanout"
	"omh/runtime/feature/goal"
	"omh/runtime/feature/hostevents"
	"omh/runtime/feature/install"
	"omh/runtime/feature/learning"
	"omh/runtime/feature/loop"
	"omh/runtime/feature/memory"
	"omh/runtime/feature/models"
	"omh/runtime/feature/plan"
	"omh/runtime/feature/route"
	"omh/runtime/feature/safety"
	"omh/runtime/feature/schema"
	"omh/runtime/feature/settings"
	"omh/runtime/feature/state"
	"omh/runtime/feature/status"
	"omh/runtime/feature/todo"
	"omh/runtime/feature/verify"
	"omh/runtime/surface/agenthooks"
	"omh/runtime/surface/hooks"
	"omh/runtime/surface/mcp"
)

// areas supplies each area when one of its operations runs. An area that the spec names
// and this type lacks does not compile.
type areas struct{}

func (areas) Agenthooks() op.AgenthooksHandler { return agenthooks.Area{} }

func (areas) Chat() op.ChatHandler { return chat.Area{} }

func (areas) Coding() op.CodingHandler { return coding.Area{} }

// Evidence is given the kinds of generated file that gc may remove.
func (areas) Evidence() op.EvidenceHandler {
	return evidence.Area{Artifacts: []retention.Kind{
		{Name: vocab.RetentionKindHermesPlan, List: plan.Artifacts},
		{Name: vocab.RetentionKindPlanVariant, List: plan.VariantArtifacts},
		{Name: vocab.RetentionKindOperationArtifact, List: deliverable.Artifacts},
		{Name: vocab.RetentionKindSkillDraft, List: learning.Drafts},
	}}
}

func (areas) Fanout() op.FanoutHandler { return fanout.Area{} }

func (areas) Goal() op.GoalHandler { return goal.Area{} }

func (a areas) Hooks() op.HooksHandler { return hooks.Area{Handlers: a} }

func (areas) Hostevents() op.HosteventsHandler { return hostevents.Area{} }

// Install is given the doctor checks of the other areas.
func (areas) Install() op.InstallHandler {
	return install.Area{Checkers: []health.Checker{evidence.Health, models.Health}}
}

func (areas) Learning() op.LearningHandler { return learning.Area{} }

func (areas) Loop() op.LoopHandler { return loop.Area{} }

// MCP is given the other areas to serve, and a way to record their use.
func (a areas) MCP() op.MCPHandler {
	return mcp.Area{Handlers: a, Used: hosts.ObserveMCPCall}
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

func (areas) Todo() op.TodoHandler { return todo.Area{} }

func (areas) Verify() op.VerifyHandler { return verify.Area{} }

func (areas) Deliverable() op.DeliverableHandler { return deliverable.Area{} }
