package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/plan"
	"omh/runtime/core/request"
	"omh/runtime/core/skills"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// A Brief is a request and what else is known of it. Only Message and Route are needed.
type Brief struct {
	Message request.Message
	Route   *record.Route
	// ProjectRoot names the workspace. Without it the caller's folder stands in.
	ProjectRoot string
	// ForExecutor says that the caller named an executor, which settles a doubt in favour of
	// coding. Force makes it coding work whatever it says.
	ForExecutor, Force bool
	// An accepted plan's files, criteria and checks. The last two replace the usual ones.
	Files, Criteria, Verification []string
	// Plan is the rest of that plan.
	Plan *record.FollowedPlan
	// Context is background for the executor, such as a context pack's items. Recalled memories are added to it.
	Context []string
	// Executor is the one that the caller named, who is also told the memories that are about it.
	Executor vocab.Executor
}

// ReadTask turns a request into a task. It is the only step that sees the message, and it writes nothing.
func ReadTask(r *env.Reader, b Brief) (*record.CodingTask, error) {
	workspace, err := WorkspaceOf(r, b.ProjectRoot)
	if err != nil {
		return nil, err
	}
	dir := r.Abs(cmp.Or(b.ProjectRoot, "."))
	s := readSigns(b, dir)
	action, found := s.understand()
	task := &record.CodingTask{
		Action:              action,
		Intent:              vocab.CodingIntentUnknown,
		RecommendedWorkflow: b.Route.SelectedSkill,
		RecommendedHarness:  b.Route.SelectedHarness,
		ExecutorProfile:     "guide",
		Workspace:           workspace,
		WorkspaceNamed:      b.ProjectRoot != "",
		MessageSHA256:       b.Message.Digest(),
		MessageLength:       b.Message.Length(),
	}
	if action != vocab.DelegationActionDelegate {
		return task, nil
	}
	brief, skill := policy.TaskBriefsRow(found.kind), skills.Lookup(found.skill)
	task.Kind, task.Intent = found.kind, brief.Intent
	task.RecommendedWorkflow, task.RecommendedHarness = skill.Name, skill.Harness
	task.ExecutorProfile = string(skill.Role)
	task.TargetPaths = s.targets
	task.EditsIfAsked = !brief.Edits && !s.wantsNoChange(found)
	task.DelegationPromptTemplate = brief.Lead + "\n\n" + request.Placeholder
	b.addBackground(r, task)
	if len(task.AcceptanceCriteria) == 0 {
		task.AcceptanceCriteria = slices.Clone(brief.Criteria)
	}
	if mayEdit(task) && len(task.Verification) == 0 {
		if task.Verification, err = projectChecks(dir); err != nil {
			return nil, err
		}
	}
	if brief.Edits {
		task.ExecutorProfile = "coding-agent"
		task.IsolationReasons = isolationReasons(task, s.wording)
	}
	if hasReason(task, vocab.IsolationReasonWideChange) || hasReason(task, vocab.IsolationReasonSensitiveArea) {
		task.ReviewRequired = true
		task.ReviewWorkflow = policy.TaskBriefsRow(vocab.TaskKindReview).Workflow
	}
	return task, codec.Admit(task)
}

// mayEdit reports whether a task needs leave to change files.
func mayEdit(task *record.CodingTask) bool {
	return task.EditsIfAsked || task.Kind != "" && policy.TaskBriefsRow(task.Kind).Edits
}

// addBackground gives a task its plan, context and memories. Each list is bounded, so that
// none can crowd the limits out of the prompt.
func (b *Brief) addBackground(r *env.Reader, task *record.CodingTask) {
	pack, remembered := recall(r, task.Workspace, *b)
	task.MemoryRecallPack = pack
	task.FlaggedSurfaces = b.flagged(remembered)
	task.Context = abridge(b.Context, policy.PlanListBytes, "and %d more items in the context pack")
	task.Context = append(task.Context, remembered...)
	if b.Plan == nil {
		return
	}
	const moreCriteria = "The %d further criteria in the plan's file hold too."
	task.AcceptanceCriteria = abridge(b.Criteria, policy.PlanListBytes, moreCriteria)
	task.Verification = abridge(b.Verification, policy.PromptListBytes, "and %d more in the plan's file")
	task.Plan = new(*b.Plan)
	task.Plan.Points = abridge(b.Plan.Points, policy.PlanListBytes, "and %d more points in that file")
}

// flagged names the parts of a brief, and of the memories beside it, that try to grant themselves authority.
func (b *Brief) flagged(memories []string) (surfaces []string) {
	if gate.ClaimsAuthority(b.Message.Text) {
		surfaces = append(surfaces, "message")
	}
	context := slices.Concat(memories, b.Context, b.Criteria, b.Verification)
	if b.Plan != nil {
		context = append(context, b.Plan.Points...)
	}
	if slices.ContainsFunc(context, gate.ClaimsAuthority) {
		surfaces = append(surfaces, "context")
	}
	return surfaces
}

// WorkspaceOf returns the root of the working tree around a folder or, outside git, the folder itself.
func WorkspaceOf(r *env.Reader, named string) (string, error) {
	dir := r.Abs(cmp.Or(named, "."))
	if !disk.IsDir(dir) {
		return "", fmt.Errorf("%s is not a folder; name the project's folder", codec.Quote(dir))
	}
	if repo, err := git.Discover(dir); err == nil {
		return repo.Root, nil
	}
	return filepath.EvalSymlinks(dir)
}

// projectChecks returns the checks that the project declares or, failing that, those that its files suggest.
func projectChecks(dir string) ([]string, error) {
	checks, err := verdict.LoadChecks(dir)
	if err != nil {
		return nil, err
	}
	if len(checks.List) == 0 {
		checks.List = testrun.Propose(dir)
	}
	if len(checks.List) == 0 {
		return []string{"Find how this project runs its tests, and run those that cover your change."}, nil
	}
	lines := make([]string, len(checks.List))
	for i, c := range checks.List {
		line := shell.Join(c.Command)
		if c.Dir != "" && c.Dir != "." {
			line = "(" + shell.Join([]string{"cd", c.Dir}) + " && " + line + ")"
		}
		lines[i] = "`" + line + "`"
	}
	return abridge(lines, policy.PromptListBytes, "and %d more in "+verdict.ChecksFile), nil
}

// AddPlan adds a plan to a brief. A file that its steps name is a target for the gate like any other.
func (b *Brief) AddPlan(planned *plan.File) error {
	if b.Plan != nil && b.Plan.SHA256 != planned.SHA256 {
		return errors.New("the context pack is of another plan than --from-plan; give one of them")
	}
	b.Files = slices.Concat(planned.Files, planned.Steps)
	b.Criteria, b.Verification = planned.AcceptanceCriteria, planned.VerificationPlan
	b.Plan = planned.Followed()
	return nil
}

// AddPack adds a context pack's items to a brief, with the plan that the pack stands for.
func (b *Brief) AddPack(r *env.Reader, path string) error {
	if path == "" {
		return nil
	}
	pack, accepted, err := plan.ReadPack(r, path)
	if err != nil {
		return err
	}
	for _, item := range pack.IncludedContext {
		b.Context = append(b.Context, strings.TrimSpace(item.Summary+" "+item.ArtifactRef))
	}
	if accepted != nil {
		return b.AddPlan(accepted)
	}
	return nil
}
