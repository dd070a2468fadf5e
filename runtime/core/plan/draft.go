package plan

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/request"
	"omh/runtime/core/request/paths"
	"omh/runtime/core/router"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// Draft returns the outline of a plan for a message that has been routed. It writes nothing. omh calls no
// model, so an outline holds only what is known, and marks the rest as open.
func Draft(r *env.Reader, message request.Message, routed *record.Route) *record.HermesPlan {
	task := withoutSecrets(message.Text)
	named := paths.Targets(task, r.Dir)
	scaffold := scaffoldFor(workBehind(r, task, routed), len(named) > 0)
	content, checksErr := knownContent(r, task, named)
	p := &record.HermesPlan{
		Source:          message.Source,
		SourceMetadata:  message.Metadata,
		Recommendations: routed.Recommendations,
		Plan: record.PlanDraft{
			Status:              vocab.PlanStatusDraft,
			PlanningMode:        scaffold.Intent,
			PlanContent:         content,
			RecommendedWorkflow: routed.CandidateSkill,
			RecommendedHarness:  routed.CandidateHarness,
			ReviewGate: record.PlanReviews{
				Architect: vocab.PlanReviewNotObserved, Critic: vocab.PlanReviewNotObserved,
			},
		},
	}
	if len(named) == 0 && weak(task) {
		block(p, blockingQuestion(routed.Language))
		return p
	}
	present(p, scaffold)
	if checksErr != nil {
		note := record.Summary.Clean("The project's checks are left out: " + checksErr.Error())
		p.Plan.OpenQuestions = append(p.Plan.OpenQuestions, note)
	}
	return p
}

// knownContent returns what can be said of a request without a model. The error is about the project's checks.
func knownContent(r *env.Reader, task string, named []string) (record.PlanContent, error) {
	content := Parse(task).PlanContent // a request may state its own criteria or non-goals
	content.TaskStatement = task
	repo, _ := git.Discover(r.Dir) // outside git its root is empty
	for _, name := range named {
		content.Files = append(content.Files, describeFile(name, cmp.Or(repo.Root, r.Dir)))
	}
	checks, err := verdict.LoadChecks(r.Dir)
	for _, c := range checks.List {
		content.VerificationPlan = append(content.VerificationPlan, record.Summary.Clean("`"+shell.Join(c.Command)+"`"))
	}
	return content, err
}

// block makes a plan wait for the answer to one question.
func block(p *record.HermesPlan, question string) {
	p.Plan.Status = vocab.PlanStatusBlocked
	p.Plan.OpenQuestions = []string{question}
	p.Plan.DeepInterview = record.PlanInterview{Required: true, Question: question}
	p.Plan.QualityGate.Readiness = vocab.PlanReadinessNeedsClarification
	p.WrapperContract.CurrentStep = vocab.PlanActionAskClarification
	p.WrapperContract.NextAction = vocab.PlanActionAskClarification
}

// present adds a question for each empty section, and says what a wrapper does with the plan.
func present(p *record.HermesPlan, scaffold *record.PlanScaffold) {
	draft, contract := &p.Plan, &p.WrapperContract
	for _, section := range writtenSections(scaffold) {
		if len(*pointsOf(&draft.PlanContent, section.kind)) == 0 && section.question != "" {
			draft.OpenQuestions = append(draft.OpenQuestions, section.question)
		}
	}
	draft.QualityGate.Readiness = vocab.PlanReadinessNeedsCriteria
	if len(draft.AcceptanceCriteria) > 0 {
		draft.QualityGate.Readiness = vocab.PlanReadinessReadyForAcceptance
		draft.QualityGate.CodingHandoffReady = scaffold.Coding
	}
	contract.CurrentStep = vocab.PlanActionPresentPlan
	contract.NextAction = vocab.PlanActionForwardPlanToSelectedWorkflow
	if scaffold.Coding {
		contract.NextAction = vocab.PlanActionPrepareCodingDelegationAfterPlanAcceptance
		contract.CodingDelegate.Available = true
		contract.CodingDelegate.ArgvTemplate = DelegateArgv(vocab.ExecutorCodex, "{plan_artifact}")
	}
}

// DelegateArgv returns the command that hands an accepted plan to an executor.
func DelegateArgv(executor vocab.Executor, path string) []string {
	return []string{"omh", "coding", "delegate", "--executor", string(executor), "--record", "--from-plan", path}
}

// workBehind routes a request for a plan again without its words for planning, to learn what the plan is of.
func workBehind(r *env.Reader, task string, routed *record.Route) *record.Route {
	if !slices.Contains(scaffoldNamed("").Skills, routed.CandidateSkill) {
		return routed
	}
	work := planWord().ReplaceAllString(task, " ")
	behind, _ := router.Decide(r.Home, work, router.Options{Limit: len(policy.PlanScaffolds)})
	if behind == nil || behind.Confidence == vocab.ConfidenceLow {
		return routed
	}
	return behind
}

var planWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[$/]?\b(?:omh-|ulw-|ral)?plan(?:s|ning|e|ifica|ifie)?\b|계획|計画|计划`)
})

// scaffoldFor goes by the best workflow that is more than a guess and has a scaffold.
func scaffoldFor(routed *record.Route, namesFiles bool) *record.PlanScaffold {
	for i, candidate := range routed.Recommendations {
		for j, s := range policy.PlanScaffolds[:len(policy.PlanScaffolds)-1] {
			if slices.Contains(s.Skills, candidate.Skill) && (i == 0 || candidate.Confidence != vocab.ConfidenceLow) {
				return &policy.PlanScaffolds[j]
			}
		}
	}
	if namesFiles {
		return scaffoldNamed("coding")
	}
	return scaffoldNamed("")
}

// scaffoldNamed returns the scaffold for an intent, or else the general one.
func scaffoldNamed(intent string) *record.PlanScaffold {
	return cmp.Or(policy.PlanScaffoldsRow(intent), &policy.PlanScaffolds[len(policy.PlanScaffolds)-1])
}

// weak reports whether a request names nothing to work on.
func weak(task string) bool {
	var vague []string
	for _, row := range policy.PlanVagueWords {
		vague = append(vague, match.Terms(row.Words)...)
	}
	return !slices.ContainsFunc(match.Terms(task), func(term string) bool { return !slices.Contains(vague, term) })
}

func blockingQuestion(language vocab.Language) string {
	return cmp.Or(policy.PlanVagueWordsRow(language), &policy.PlanVagueWords[0]).Question
}

// describeFile says so when a project has no file of that name.
func describeFile(name, root string) string {
	if disk.Taken(filepath.Join(root, name)) || filepath.IsAbs(name) && disk.Taken(name) {
		return "`" + name + "`"
	}
	return "`" + codec.OneLine(name) + "` (not found)"
}
