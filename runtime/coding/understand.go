package coding

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/match"
	"omh/runtime/table"
)

// understand decides whether a request is coding work, and which. The router is trusted first;
// the opening verb decides where the router would plan an edit or is unsure.
func understand(b Brief, gist, targets []string) (vocab.DelegationAction, vocab.TaskKind, string) {
	routed := Workflow(b.Route.CandidateSkill)
	if b.Route.Action == vocab.RouteActionFallback {
		routed = nil
	}
	byVerb := openingVerb(gist)
	elsewhere := routed == nil && b.Route.Action == vocab.RouteActionDispatch && (b.Route.Explicit || b.Route.Score >= policy.SureScore)
	// A number may name an issue, as in "fix #12".
	vague := len(targets) == 0 && len(match.Terms(strings.Join(gist, " "))) < 2 && !strings.ContainsAny(b.Message.Text, "0123456789")
	kind, workflow := vocab.TaskKindFeature, taskBrief(vocab.TaskKindFeature).Workflow
	switch {
	case vague && !b.Force:
		return vocab.DelegationActionClarify, "", ""
	case routed != nil && (b.Route.Explicit || byVerb == nil || byVerb.Edits == taskBrief(routed.Kind).Edits):
		kind, workflow = routed.Kind, cmp.Or(routed.CarriedBy, routed.Skill)
		if byVerb != nil && kind == vocab.TaskKindFeature && byVerb.Edits {
			if kind = byVerb.Kind; workflow == taskBrief(vocab.TaskKindFeature).Workflow {
				workflow = byVerb.Workflow
			}
		}
	case byVerb != nil && (!elsewhere || b.ForExecutor || b.Force || len(targets) > 0):
		kind, workflow = byVerb.Kind, byVerb.Workflow
	case b.Force || len(targets) > 0 && (b.ForExecutor || !elsewhere) || b.ForExecutor && !elsewhere:
		if mentions(gist, policy.FaultStems) {
			kind, workflow = vocab.TaskKindBug, taskBrief(vocab.TaskKindBug).Workflow
		}
	case elsewhere:
		return vocab.DelegationActionFallback, "", ""
	default:
		return vocab.DelegationActionClarify, "", ""
	}
	if (kind == vocab.TaskKindFeature || kind == vocab.TaskKindBug && len(targets) > 0) && aboutDocs(gist, targets) {
		kind, workflow = vocab.TaskKindDocs, taskBrief(vocab.TaskKindDocs).Workflow
	}
	return vocab.DelegationActionDelegate, kind, workflow
}

func openingVerb(gist []string) *record.TaskBrief {
	i := slices.IndexFunc(gist, func(word string) bool { return !slices.Contains(policy.CourtesyWords, word) })
	if i < 0 {
		return nil
	}
	return table.Find(policy.TaskBriefs, func(brief record.TaskBrief) bool { return slices.Contains(brief.Verbs, gist[i]) })
}

// aboutDocs holds when every target is prose or, with no target, when documentation is the verb's object.
func aboutDocs(gist, targets []string) bool {
	if len(targets) == 0 {
		return !slices.Contains(gist, "and") && mentions(gist[:min(len(gist), 4)], policy.DocsStems)
	}
	return !slices.ContainsFunc(targets, func(t string) bool { return !slices.Contains(policy.DocsExtensions, path.Ext(t)) })
}

func mentions(gist, stems []string) bool {
	return slices.ContainsFunc(gist, func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word+" ", stem) })
	})
}
