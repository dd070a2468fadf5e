package coding

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/disk"
	"omh/runtime/env"
	"omh/runtime/git"
	"omh/runtime/ingress"
	"omh/runtime/mention"
	"omh/runtime/safety"
	"omh/runtime/skills"
	"omh/runtime/verify"
)

// A Brief is a request and what else is known of it. Only Message and Route are needed.
type Brief struct {
	Message ingress.Message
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
	workspace, err := workspaceOf(r, b.ProjectRoot)
	if err != nil {
		return nil, err
	}
	text := b.Message.Text
	task := &record.CodingTask{
		Intent: vocab.CodingIntentUnknown, RecommendedWorkflow: b.Route.SelectedSkill, RecommendedHarness: b.Route.SelectedHarness, ExecutorProfile: "guide",
		Workspace: workspace, WorkspaceNamed: b.ProjectRoot != "", MessageSHA256: b.Message.Digest(), MessageLength: b.Message.Length(),
	}
	targets := mention.Targets(strings.Join(append(slices.Clone(b.Files), text), "\n"), workspace)
	gist := strings.FieldsFunc(strings.ToLower(text[:min(len(text), policy.GistBytes)]), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
	var workflow string
	if task.Action, task.Kind, workflow = understand(b, gist, targets); task.Action != vocab.DelegationActionDelegate {
		return task, nil
	}

	brief, skill := taskBrief(task.Kind), skills.Lookup(workflow)
	task.Intent, task.TargetPaths, task.ExecutorProfile = brief.Intent, targets, "coding-agent"
	task.RecommendedWorkflow, task.RecommendedHarness = skill.Name, skill.Harness
	task.DelegationPromptTemplate = brief.Lead + "\n\n" + ingress.Placeholder
	pack, remembered := recall(r, workspace, b)
	task.MemoryRecallPack, task.Context, task.Plan = pack, slices.Concat(b.Context, remembered), b.Plan
	task.FlaggedSurfaces = b.flagged(task.Context)

	task.AcceptanceCriteria, task.Verification = slices.Clone(b.Criteria), slices.Clone(b.Verification)
	if len(b.Criteria) == 0 {
		task.AcceptanceCriteria = slices.Clone(brief.Criteria)
	}
	if len(b.Verification) == 0 && brief.Edits {
		if task.Verification, err = projectChecks(r.Abs(cmp.Or(b.ProjectRoot, "."))); err != nil {
			return nil, err
		}
	}
	if brief.Edits {
		task.IsolationReasons = isolationReasons(task, gist)
	} else {
		task.ExecutorProfile = string(skill.Role)
	}
	task.ReviewRequired = slices.ContainsFunc(task.IsolationReasons, func(reason string) bool { return reason != reasonParallel })
	if task.ReviewRequired {
		task.ReviewWorkflow = taskBrief(vocab.TaskKindReview).Workflow
	}
	return task, check.Admit(task)
}

// flagged names the parts of a brief, and of its background, that try to grant themselves authority.
func (b *Brief) flagged(background []string) (surfaces []string) {
	if safety.ClaimsAuthority(b.Message.Text) {
		surfaces = append(surfaces, "message")
	}
	context := slices.Concat(background, b.Criteria, b.Verification)
	if b.Plan != nil {
		context = append(context, b.Plan.Points...)
	}
	if slices.ContainsFunc(context, safety.ClaimsAuthority) {
		surfaces = append(surfaces, "context")
	}
	return surfaces
}

// workspaceOf returns the root of the working tree around a folder or, outside git, the folder itself.
func workspaceOf(r *env.Reader, named string) (string, error) {
	dir := r.Abs(cmp.Or(named, "."))
	if !disk.IsDir(dir) {
		return "", fmt.Errorf("%s is not a folder; name the project's folder", check.Quote(dir))
	}
	if repo, err := git.Discover(dir); err == nil {
		return repo.Root, nil
	}
	return filepath.EvalSymlinks(dir)
}

// projectChecks returns the checks that the project declares or, failing that, those that its files suggest.
func projectChecks(dir string) ([]string, error) {
	checks, err := verify.LoadChecks(dir)
	if err != nil {
		return nil, err
	}
	if len(checks.List) == 0 {
		checks.List = verify.Propose(dir)
	}
	if len(checks.List) == 0 {
		return []string{"Find how this project runs its tests, and run those that cover your change."}, nil
	}
	lines := make([]string, len(checks.List))
	for i, c := range checks.List {
		lines[i] = "`" + verify.QuoteLine(c.Command) + "`"
	}
	return abridge(lines, "and %d more in "+verify.ChecksFile), nil
}
