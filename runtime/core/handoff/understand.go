package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// A job is the kind of work that a request asks for, and the workflow that does it.
type job struct {
	kind     vocab.TaskKind
	workflow string
}

func usualJob(kind vocab.TaskKind) job { return job{kind, policy.TaskBriefsRow(kind).Workflow} }

// understand decides whether a request is coding work, and which. A router that is sure is
// trusted first; the verb decides where it is unsure, or would plan or review an edit.
func understand(b Brief, g gist, targets []string) (vocab.DelegationAction, job) {
	sure := b.Route.Action == vocab.RouteActionDispatch
	routed, verb := policy.CodingWorkflowsRow(b.Route.CandidateSkill), g.verb()
	if b.Route.Action == vocab.RouteActionFallback || !sure && verb != nil && !b.Route.Explicit {
		routed = nil
	}
	elsewhere := routed == nil && sure && (b.Route.Explicit || b.Route.Score >= policy.SureScore)
	// Files and a named executor are each a sign of coding work, and together outweigh the router.
	named := len(targets) > 0
	likely := named && b.ForExecutor || (named || b.ForExecutor) && !elsewhere
	// A number may name an issue, as in "fix #12".
	vague := !named && len(match.Terms(g.words)) < 2 && !strings.ContainsAny(b.Message.Text, "0123456789")
	onlyAsks := g.asks && verb == nil && len(targets) <= policy.UnconfirmedTargetPaths && (routed == nil || !sure && !b.ForExecutor)

	var found job
	switch {
	case vague && !b.Force:
		return vocab.DelegationActionClarify, found
	case onlyAsks && likely && !b.Force:
		found = usualJob(vocab.TaskKindQuestion)
	case routed != nil && (b.Route.Explicit || verb == nil || agrees(verb, routed)):
		found = routedJob(routed, verb)
	case verb != nil && (!elsewhere || b.ForExecutor || b.Force || named):
		found = usualJob(verb.Kind)
	case (likely || b.Force) && g.mentions(policy.FaultStems):
		found = usualJob(vocab.TaskKindBug)
	case likely || b.Force:
		found = usualJob(vocab.TaskKindFeature)
	case elsewhere:
		return vocab.DelegationActionFallback, found
	default:
		return vocab.DelegationActionClarify, found
	}
	if (found.kind == vocab.TaskKindFeature || found.kind == vocab.TaskKindBug && named) && aboutDocs(g, targets) {
		found = usualJob(vocab.TaskKindDocs)
	}
	return vocab.DelegationActionDelegate, found
}

// agrees reports whether a workflow can do what a verb asks.
func agrees(verb *record.TaskBrief, routed *record.CodingWorkflow) bool {
	return verb.Edits == policy.TaskBriefsRow(routed.Kind).Edits && verb.Kind != vocab.TaskKindQuestion
}

// routedJob lets the verb say what kind of edit a workflow for features is to make.
func routedJob(routed *record.CodingWorkflow, verb *record.TaskBrief) job {
	found := job{routed.Kind, cmp.Or(routed.CarriedBy, routed.Skill)}
	switch {
	case verb == nil || !verb.Edits || found.kind != vocab.TaskKindFeature:
		return found
	case found == usualJob(vocab.TaskKindFeature):
		return usualJob(verb.Kind)
	}
	return job{verb.Kind, found.workflow}
}

// aboutDocs holds when every target is prose or, with no target, when documentation is the verb's object.
func aboutDocs(g gist, targets []string) bool {
	if len(targets) > 0 {
		return !slices.ContainsFunc(targets, func(t string) bool { return !slices.Contains(policy.DocsExtensions, path.Ext(t)) })
	}
	words := strings.Fields(g.words)
	opening := gist{words: " " + strings.Join(words[:min(len(words), 4)], " ") + " "}
	return !slices.Contains(words, "and") && opening.mentions(policy.DocsStems)
}
