package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/caller"
	"omh/runtime/core/goal"
	"omh/runtime/core/handoff"
	"omh/runtime/core/plan"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// A goalRequest is an `omh goal run` that nothing has refused.
type goalRequest struct {
	args *op.GoalRunArgs
	repo git.Repo
	head git.Head
	// goal and earlier are nil until the goal, and its fanout, exist.
	goal    *record.Goal
	earlier *fanout
	// text is the plan, without secrets, and source the user's file that holds it, if any.
	text, source string
	document     *plan.Document
	steps        []record.UnitInput
	executor     vocab.Executor
}

// admitGoal does all that can refuse `omh goal run`. It writes nothing but a question for approval.
func admitGoal(w *env.Writer, args *op.GoalRunArgs) (q *goalRequest, err error) {
	q = &goalRequest{args: args}
	if q.repo, q.head, err = usersCheckout(&w.Reader); err != nil {
		return nil, err
	}
	if err := q.readPlan(&w.Reader); err != nil {
		return nil, err
	}
	if q.goal != nil {
		if q.earlier, err = openGoalFanout(&w.Reader, q.goal); err != nil {
			return nil, err
		}
	}
	if err := q.chooseExecutor(&w.Reader); err != nil {
		return nil, err
	}
	if q.steps, err = stepsOf(q.document, q.text, q.repo.Root); err != nil {
		return nil, err
	}
	if err := new(dispatch).setOptions(args.Timeout, args.PassEnv); err != nil {
		return nil, err
	}
	if _, err := verdict.FindChecks(q.repo.Root); err != nil {
		return nil, err
	}
	return q, q.askGate(w)
}

// usersCheckout returns the working tree that a goal's command was given in.
func usersCheckout(r *env.Reader) (repo git.Repo, head git.Head, err error) {
	if caller.InUnit() {
		return repo, head, errors.New("an executor cannot run or land a goal; do the work in this folder, and finish")
	}
	if repo, err = git.Discover(r.Dir); err != nil {
		return repo, head, fmt.Errorf("%w; run this in the project's repository, or make one with `git init`", err)
	}
	head, err = repo.Head(r.Context)
	switch {
	case err != nil:
	case head.Commit == "":
		err = errors.New("the repository has no commit to start from; commit the project first")
	case strings.HasPrefix(head.Branch, git.ScratchPrefix):
		err = fmt.Errorf("%s is a branch of omh's; run this on a branch of your own", head.Branch)
	}
	return repo, head, err
}

// readPlan finds the plan's text, and the goal if there is one. The same request again, or the same
// plan file, carries on with the goal that it made.
func (q *goalRequest) readPlan(r *env.Reader) (err error) {
	text, file := q.args.Request, q.args.Plan
	if file != "" {
		q.source = disk.Resolve(r.Abs(file))
	}
	if q.args.Goal != "" || text == "" && file == "" {
		if q.goal, err = openGoal(r, q.args.Goal, q.repo); err != nil {
			return err
		}
		text = goal.Title(q.goal) // This is all that a goal without a plan says, beside its criteria.
		file = cmp.Or(file, goal.PlanPath(r, q.goal))
		q.source = cmp.Or(q.source, q.goal.PlanSource)
	}
	if file != "" {
		read, err := plan.ForRun(r, file)
		if err != nil {
			return err
		}
		text = read.Body
	}
	if len(text) > policy.PlanBytes {
		return plan.ErrTooLong()
	}
	q.text = normalGoal(withoutSecrets(normalGoal(text)))
	if q.text == "" {
		return errors.New("the request is empty; say what to build or mend")
	}
	q.document = plan.Parse(q.text)
	if q.goal == nil {
		q.goal = q.sameGoal(r)
	}
	return nil
}

func openGoal(r *env.Reader, id string, repo git.Repo) (*record.Goal, error) {
	id, err := goal.Resolve(r, id)
	if err != nil {
		return nil, err
	}
	g, err := goal.Get(r, id)
	if err != nil {
		return nil, err
	}
	if g.Repository != "" && !disk.Same(g.Repository, repo.CommonDir) {
		return nil, fmt.Errorf("goal %s belongs to %s; run this there", id, cmp.Or(g.Workspace, g.Repository))
	}
	return g, goal.RequireOpen(g)
}

func (q *goalRequest) sameGoal(r *env.Reader) *record.Goal {
	digest := codec.Digest(q.text)
	for _, g := range goal.Open(r) {
		if g.ObjectiveHash == digest || q.source != "" && g.PlanSource == q.source {
			return g
		}
	}
	return nil
}

// fanoutIDOf names the fanout for a goal's present work. Work that follows a landing gets a new one.
func fanoutIDOf(g *record.Goal) string {
	id := g.GoalID
	if !canNameBranch(id) {
		id = "goal-" + codec.Digest(id)[:12]
	}
	switch work := g.Work; {
	case work == nil:
		return id
	case work.LandedCommit != "":
		return fmt.Sprintf("%s-%.7s", id, work.LandedCommit)
	default:
		return cmp.Or(work.FanoutID, id)
	}
}

// openGoalFanout returns nil for a goal on which no executor has worked yet.
func openGoalFanout(r *env.Reader, g *record.Goal) (*fanout, error) {
	f, err := open(r, fanoutIDOf(g))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err == nil && f.GoalID != g.GoalID:
		return nil, fmt.Errorf("the fanout %s has the name of this goal; make the goal with another id", f.FanoutID)
	}
	return f, err
}

// chooseExecutor takes the one that was named, the one that has had the goal, the one
// chosen at setup, or the first that is installed.
func (q *goalRequest) chooseExecutor(r *env.Reader) error {
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return err
	}
	q.executor = vocab.Executor(q.args.Executor)
	if q.executor == "" && q.earlier != nil {
		q.executor = q.earlier.Executor
	}
	if q.executor == "" && policy.HeadlessExecutorsRow(chosen.DefaultExecutor) != nil {
		q.executor = chosen.DefaultExecutor
	}
	for _, row := range policy.HeadlessExecutors {
		if q.executor == "" && installed(row.Program) {
			q.executor = row.Executor
		}
	}
	switch row := policy.HeadlessExecutorsRow(q.executor); {
	case row == nil:
		return errors.New("neither codex nor claude is on PATH; install Codex or Claude Code, and log in to it")
	case !installed(row.Program):
		return fmt.Errorf("%s is not on PATH; install it, or choose another with --executor", row.Program)
	}
	return nil
}

// askGate puts each step before the gate. From an agent's terminal, risky work also needs a person's approval.
func (q *goalRequest) askGate(w *env.Writer) error {
	work := handoff.Work{Executor: q.executor, Request: q.text, Workspace: q.repo.Root, Lane: vocab.LaneFanout}
	var files []string
	for _, step := range q.steps {
		work.Files = step.FileScope
		if _, err := handoff.Check(&w.Reader, work); err != nil {
			return err
		}
		files = goal.Union(files, step.FileScope...)
	}
	isSamePlan := q.earlier != nil && q.earlier.Goal.SHA256 == codec.Digest(q.text)
	if caller.Agent() == "" || isSamePlan {
		return nil
	}
	// Small steps can add up to risky work. More files than the gate takes at once are risky too.
	work.Files = slices.DeleteFunc(files, func(file string) bool { return file == wholeRepository })
	whole, err := handoff.Check(&w.Reader, work)
	if err == nil && whole.ActionGate.ActionRisk.Level == vocab.RiskLevelNone {
		return nil
	}
	return requireApproval(w, approvals.Subject{
		Work:    "goal-run:" + codec.Digest(q.repo.CommonDir)[:12],
		Action:  vocab.ApprovalActionRepoEdit,
		Content: string(q.executor) + "\n" + q.text,
		Summary: fmt.Sprintf("Let %s change %d files in a worktree of %s", q.executor, len(work.Files), q.repo.Root),
	})
}

// requireApproval refuses until a person has said yes in their chat.
func requireApproval(w *env.Writer, subject approvals.Subject) error {
	code, granted, err := approvals.Require(w, subject)
	if err != nil || granted {
		return err
	}
	return fmt.Errorf("this needs a person's approval: %s; ask the user to type `/omh approve %s` in the chat and "+
		"then repeat this command, or to run it in their own terminal", subject.Summary, code)
}

// newDispatch makes the goal if it is new, and a dispatch for it. The contract is filled in by followPlan.
func (q *goalRequest) newDispatch(w *env.Writer) (d *dispatch, err error) {
	if q.goal == nil {
		q.goal, err = goal.Create(w, goal.Draft{
			Title:      q.document.Title,
			Criteria:   q.document.AcceptanceCriteria,
			Plan:       q.text,
			PlanSource: q.source,
		})
		if err != nil {
			return nil, err
		}
	}
	contract := &record.FanoutContract{FanoutID: fanoutIDOf(q.goal), GoalID: q.goal.GoalID, Source: vocab.SourceGeneric}
	d = newDispatch(w, newFanout(&w.Reader, contract))
	d.request = q.text
	d.repo = q.repo
	d.concurrency = q.args.Concurrency
	d.goal = &goalTerms{
		Goal:       q.goal,
		background: withoutSteps(q.text, q.steps),
		limits:     q.document.Limits(),
		rounds:     q.args.Rounds,
		hasNewNote: q.args.Note != "",
	}
	return d, d.setOptions(q.args.Timeout, q.args.PassEnv)
}

// storePlan gives a goal that existed before the plan as it reads now.
func (q *goalRequest) storePlan(d *dispatch) (err error) {
	isNew := q.earlier == nil && q.goal.ObjectiveHash == codec.Digest(q.text)
	isSame := q.earlier != nil && q.earlier.Goal.SHA256 == codec.Digest(q.text)
	if (isNew || isSame) && q.source == q.goal.PlanSource {
		return nil
	}
	d.goal.Goal, err = goal.Replan(d.w, q.goal.GoalID, q.text, q.source, q.document.AcceptanceCriteria)
	return err
}
