package handoff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request/paths"
	"omh/runtime/kit/match"
)

// A job is the kind of work that a request asks for, and the skill that does it.
type job struct {
	kind  vocab.TaskKind
	skill string
}

func usualJob(kind vocab.TaskKind) job { return job{kind, policy.TaskBriefsRow(kind).Workflow} }

// signs is what shows whether a request is coding work, and which.
type signs struct {
	Brief
	wording wording
	targets []string
	// verb is the kind of job that the request's own words ask for, or nil.
	verb *record.TaskBrief
	// routed is the router's answer, if that is a coding skill and is sure enough to count.
	routed *record.CodingWorkflow
}

func readSigns(b Brief, dir string) signs {
	s := signs{Brief: b, wording: wordingOf(b.Message.Text)}
	s.targets = paths.Targets(strings.Join(append(slices.Clone(b.Files), b.Message.Text), "\n"), dir)
	s.verb = s.wording.verb()
	outranked := !s.routerIsSure() && s.verb != nil && !b.Route.Explicit
	if b.Route.Action != vocab.RouteActionFallback && !outranked {
		s.routed = policy.CodingWorkflowsRow(b.Route.CandidateSkill)
	}
	return s
}

func (s *signs) routerIsSure() bool { return s.Route.Action == vocab.RouteActionDispatch }

// skillIsNamed reports whether the user chose the skill, with a button or as in $plan. A request that
// only opens with a skill's name, such as "plan is fine", has not.
func (s *signs) skillIsNamed() bool {
	marked := func(token string) bool { return strings.ContainsAny(token[:1], "$/") && !looksLikePath(token[1:]) }
	return s.Route.Explicit && (s.Force || slices.ContainsFunc(strings.Fields(s.Message.Text), marked))
}

// routedElsewhere reports whether the router is sure of a skill that does no coding.
func (s *signs) routedElsewhere() bool {
	return s.routed == nil && s.routerIsSure() && (s.Route.Explicit || s.Route.Score >= policy.SureScore)
}

// isVague holds for a request with no file, no number (as in "fix #12") and hardly a word.
func (s *signs) isVague() bool {
	return len(s.targets) == 0 &&
		len(match.Terms(s.wording.words)) < 2 &&
		!strings.ContainsAny(s.Message.Text, "0123456789")
}

func (s *signs) onlyAsks() bool {
	noSkillFits := s.routed == nil || !s.routerIsSure() && !s.ForExecutor
	return s.wording.isQuestion && s.verb == nil && len(s.targets) <= policy.UnconfirmedTargetPaths && noSkillFits
}

// followsRouter reports whether the router's skill can do what the request's verb asks.
func (s *signs) followsRouter() bool {
	if s.routed == nil {
		return false
	}
	if s.verb == nil || s.skillIsNamed() {
		return true
	}
	sameEffect := s.verb.Edits == policy.TaskBriefsRow(s.routed.Kind).Edits
	return sameEffect && (s.verb.Kind != vocab.TaskKindQuestion || s.Route.Explicit)
}

// understand decides whether a request is coding work, and which. A router that is sure is trusted
// first; the verb decides where it is unsure, or would plan or review an edit.
func (s *signs) understand() (vocab.DelegationAction, job) {
	// Files and a named executor are each a sign of coding work, and together outweigh the router.
	hasFiles, elsewhere := len(s.targets) > 0, s.routedElsewhere()
	likely := hasFiles && s.ForExecutor || (hasFiles || s.ForExecutor) && !elsewhere

	var found job
	switch {
	case s.isVague() && !s.Force:
		return vocab.DelegationActionClarify, found
	case s.onlyAsks() && likely && !s.Force:
		found = usualJob(vocab.TaskKindQuestion)
	case s.followsRouter():
		found = s.routedJob()
	case s.verb != nil && (!elsewhere || s.ForExecutor || s.Force || hasFiles):
		found = usualJob(s.verb.Kind)
	case (likely || s.Force) && s.wording.mentions(policy.FaultStems):
		found = usualJob(vocab.TaskKindBug)
	case likely || s.Force:
		found = usualJob(vocab.TaskKindFeature)
	case elsewhere:
		return vocab.DelegationActionFallback, found
	default:
		return vocab.DelegationActionClarify, found
	}
	if (found.kind == vocab.TaskKindFeature || found.kind == vocab.TaskKindBug && hasFiles) && s.aboutDocs() {
		found = usualJob(vocab.TaskKindDocs)
	}
	return vocab.DelegationActionDelegate, found
}

// routedJob lets the verb say what kind of edit a skill for features is to make.
func (s *signs) routedJob() job {
	found := job{s.routed.Kind, cmp.Or(s.routed.CarriedBy, s.routed.Skill)}
	switch {
	case s.verb == nil || !s.verb.Edits || found.kind != vocab.TaskKindFeature:
		return found
	case found == usualJob(vocab.TaskKindFeature):
		return usualJob(s.verb.Kind)
	}
	return job{s.verb.Kind, found.skill}
}

// wantsNoChange reports whether the user, and not a guess, has made a job one that changes no file.
// In "$plan add a cache", the edit is what is to be planned.
func (s *signs) wantsNoChange(found job) bool {
	if !s.skillIsNamed() {
		return s.wording.changesNothing()
	}
	return found.kind == vocab.TaskKindPlan || s.wording.changesNothing() || len(s.wording.clauses) <= 1
}

// aboutDocs holds when every target is prose or, with no target, when documentation is the verb's object.
func (s *signs) aboutDocs() bool {
	if len(s.targets) > 0 {
		isCode := func(target string) bool { return !slices.Contains(policy.DocsExtensions, path.Ext(target)) }
		return !slices.ContainsFunc(s.targets, isCode)
	}
	words := strings.Fields(s.wording.words)
	opening := wording{words: " " + strings.Join(words[:min(len(words), 4)], " ") + " "}
	return !slices.Contains(words, "and") && opening.mentions(policy.DocsStems)
}
