// Package plan owns plan files: Markdown in the Hermes home that omh scaffolds, Hermes or the
// user fills in, and a decision pins by its content. omh calls no model, so a scaffold holds only
// what is known and marks the rest as open.
//
// Draft makes a scaffold. ForHandoff and ReadPack return a plan that may go to an executor.
package plan

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"omh/generated/op"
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

// Area handles the plan commands.
type Area struct{}

// HermesPlan implements op.PlanHandler.
func (Area) HermesPlan(w *env.Writer, args *op.HermesPlanArgs) (*record.HermesPlan, error) {
	message, err := request.Read(&w.Reader, args.MessageInput, args.Source, args.MessageMeta)
	if err != nil {
		return nil, err
	}
	if len(message.Text) > policy.PlanBytes {
		return nil, errTooLong()
	}
	routed, err := router.Decide(w.Home, message.Text, router.Options{Limit: args.Limit, Source: args.Source})
	if err != nil {
		return nil, err
	}
	p := Draft(&w.Reader, message, routed)
	if args.Record {
		return p, saveNew(w, p)
	}
	if p.Next = "add --record to save it as a file to fill in"; p.Plan.Status == vocab.PlanStatusBlocked {
		p.Next = "ask again, with the answer in the request"
	}
	return p, nil
}

// Draft returns the scaffold for a message that has been routed. It writes nothing.
func Draft(r *env.Reader, message request.Message, routed *record.Route) *record.HermesPlan {
	task := withoutSecrets(message.Text)
	content := readSections(task).content // a request may state its own criteria or non-goals
	content.TaskStatement = task
	repo, _ := git.Discover(r.Dir) // outside git its root is empty
	named := paths.Targets(task, r.Dir)
	for _, name := range named {
		content.Files = append(content.Files, describeFile(name, cmp.Or(repo.Root, r.Dir)))
	}
	checks, checksErr := verdict.LoadChecks(r.Dir)
	for _, c := range checks.List {
		content.VerificationPlan = append(content.VerificationPlan, record.Summary.Clean("`"+shell.Join(c.Command)+"`"))
	}

	scaffold := scaffoldFor(workBehind(r, task, routed), len(named) > 0)
	draft := record.PlanDraft{
		Status: vocab.PlanStatusDraft, PlanningMode: scaffold.Intent, PlanContent: content,
		RecommendedWorkflow: routed.CandidateSkill, RecommendedHarness: routed.CandidateHarness,
	}
	contract := record.PlanWrapperContract{CurrentStep: "present_plan", NextAction: "forward_plan_to_selected_workflow"}
	switch {
	case len(named) == 0 && weak(task):
		question := blockingQuestion(routed.Language)
		draft.Status, draft.OpenQuestions = vocab.PlanStatusBlocked, []string{question}
		draft.DeepInterview = record.PlanInterview{Required: true, Question: question}
		draft.QualityGate.Readiness, contract.CurrentStep, contract.NextAction = "needs_clarification", "ask_clarification", "ask_clarification"
	case len(content.AcceptanceCriteria) == 0:
		draft.QualityGate.Readiness = "needs_criteria"
	default:
		draft.QualityGate = record.PlanQuality{Readiness: "ready_for_acceptance", CodingHandoffReady: scaffold.Coding}
	}
	if draft.Status == vocab.PlanStatusDraft {
		for _, s := range sections(&content, scaffold) {
			if len(*s.items) == 0 && s.question != "" {
				draft.OpenQuestions = append(draft.OpenQuestions, s.question)
			}
		}
		if checksErr != nil {
			draft.OpenQuestions = append(draft.OpenQuestions, record.Summary.Clean("The project's checks are left out: "+checksErr.Error()))
		}
		if scaffold.Coding {
			contract.NextAction = "prepare_coding_delegation_after_plan_acceptance"
			contract.CodingDelegate = record.PlanDelegation{Available: true, ArgvTemplate: delegateArgv(vocab.ExecutorCodex, "{plan_artifact}")}
		}
	}
	return &record.HermesPlan{
		Source: message.Source, SourceMetadata: message.Metadata, Recommendations: routed.Recommendations, Plan: draft, WrapperContract: contract,
	}
}

func delegateArgv(executor vocab.Executor, path string) []string {
	return []string{"omh", "coding", "delegate", "--executor", string(executor), "--record", "--from-plan", path}
}

// workBehind routes a request for a plan again without its words for planning, to learn what the plan is of.
func workBehind(r *env.Reader, task string, routed *record.Route) *record.Route {
	if !slices.Contains(scaffoldNamed("").Skills, routed.CandidateSkill) {
		return routed
	}
	behind, _ := router.Decide(r.Home, planWord().ReplaceAllString(task, " "), router.Options{Limit: len(policy.PlanScaffolds)})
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
	i := slices.IndexFunc(policy.PlanScaffolds, func(s record.PlanScaffold) bool { return s.Intent == intent })
	if i < 0 {
		i = len(policy.PlanScaffolds) - 1
	}
	return &policy.PlanScaffolds[i]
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
	i := slices.IndexFunc(policy.PlanVagueWords, func(row record.PlanVagueness) bool { return row.Language == language })
	return policy.PlanVagueWords[max(i, 0)].Question
}

// describeFile says so when a project has no file of that name.
func describeFile(name, root string) string {
	if disk.Taken(filepath.Join(root, name)) || filepath.IsAbs(name) && disk.Taken(name) {
		return "`" + name + "`"
	}
	return "`" + codec.OneLine(name) + "` (not found)"
}
