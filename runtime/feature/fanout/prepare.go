// Package fanout owns the one place where omh starts executors: it runs the units of a goal in
// worktrees of their own, confined, and measures what each did instead of believing it.
package fanout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Area handles the fanout commands.
type Area struct{}

// CodingFanoutValidate implements op.FanoutHandler.
func (Area) CodingFanoutValidate(r *env.Reader, args *op.CodingFanoutValidateArgs) (*record.FanoutValidation, error) {
	text, err := r.ReadText(args.Units)
	if err != nil {
		return nil, err
	}
	var g graph
	units, err := parseUnits(text)
	if err == nil {
		g, err = newGraph(units)
	}
	if err != nil {
		return &record.FanoutValidation{UnitCount: len(units), Error: err.Error()}, env.ErrNegative
	}
	return &record.FanoutValidation{OK: true, UnitCount: len(units), MergeOrder: g.mergeOrder()}, nil
}

// CodingFanoutPrepare implements op.FanoutHandler.
func (Area) CodingFanoutPrepare(w *env.Writer, args *op.CodingFanoutPrepareArgs) (*record.FanoutContract, error) {
	goal := normalGoal(args.Goal)
	if goal == "" {
		return nil, errors.New("the goal is empty; say what the units are to achieve")
	}
	text, err := w.ReadText(args.Units)
	if err != nil {
		return nil, err
	}
	units, err := parseUnits(text)
	if err != nil {
		return nil, err
	}
	g, err := newGraph(units)
	if err != nil {
		return nil, err
	}
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	org := gate.LoadOrg(w.Home, chosen)
	c := freeze(goal, g, chosen.DefaultExecutor)
	c.Source, c.SafetyProfileRevision = args.Source, gate.Revision(org)
	if err := preflight(c, goal, org, ""); err != nil {
		return nil, err
	}
	if c.MergePlan.FinalIntegrationGate, err = checksAtHead(&w.Reader); err != nil {
		return nil, err
	}
	if args.Record {
		return keep(w, c)
	}
	return c, codec.Scrub(c)
}

// normalGoal makes a goal the same whether it came as an argument or from a file, whose lines an editor may pad.
func normalGoal(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func freeze(goal string, g graph, owner vocab.Executor) *record.FanoutContract {
	digest, ids := codec.Digest(goal), g.mergeOrder()
	c := &record.FanoutContract{
		FanoutID:  "fanout-" + digest[:12],
		Goal:      record.FanoutGoal{SHA256: digest, Summary: "Split into " + strings.Join(ids, ", "), InputChars: utf8.RuneCountInString(goal)},
		MergePlan: record.MergePlan{MergeOrder: ids},
	}
	note := func(format string, a ...any) {
		c.MergePlan.ConflictRiskNotes = append(c.MergePlan.ConflictRiskNotes, fmt.Sprintf(format, a...))
	}
	for _, in := range g.units {
		u := record.FanoutUnit{
			UnitID: in.UnitID, Title: cmp.Or(in.Title, in.UnitID), Role: in.Role, DependsOn: in.DependsOn,
			Owner: cmp.Or(in.Owner, owner), Model: in.Model, ReasoningEffort: in.ReasoningEffort,
			RunRef: c.FanoutID + "-" + in.UnitID, BranchSuggestion: branchOf(c, in.UnitID),
			Boundary: record.UnitBoundary{FileScope: in.FileScope}, IntegrationChecks: in.VerificationCommands,
		}
		for _, other := range g.units {
			if g.independent(u.UnitID, other.UnitID) {
				u.Boundary.DoNotTouch = append(u.Boundary.DoNotTouch, other.FileScope...)
			}
		}
		if headless(u.Owner) == nil {
			note("%s cannot be dispatched: its owner is %s, and omh starts only codex and claude-code", u.UnitID, u.Owner)
		}
		if strings.Contains(u.Title, codec.Redacted) {
			note("the title of %s holds what looks like a secret, and its executor will read %s there", u.UnitID, codec.Redacted)
		}
		if len(u.IntegrationChecks) == 0 {
			note("%s has no verification_commands, so it cannot be verified", u.UnitID)
		}
		c.Units = append(c.Units, u)
	}
	return c
}

// branchOf names a scratch branch of a fanout. No unit's id holds a +, so omh's own names do.
func branchOf(c *record.FanoutContract, name string) string {
	return git.ScratchPrefix + c.FanoutID + "/" + name
}

// preflight puts each unit before the safety rules. With a root, it also follows links.
func preflight(c *record.FanoutContract, goal string, org gate.Org, root string) error {
	var carried []vocab.DataClass
	if codec.HasSecret(goal) {
		carried = append(carried, vocab.DataClassCredentialMaterial)
	}
	for _, u := range c.Units {
		request := &record.PreflightRequest{Owner: string(u.Owner), ApprovedScope: "fanout", TargetPaths: u.Boundary.FileScope, DataClasses: carried}
		var outside []string
		if root != "" {
			outside = gate.Outside(root, request.TargetPaths)
		}
		if denial := gate.Preflight(request, org, outside); denial != nil {
			return fmt.Errorf("the safety preflight denies unit %s (%s in %s); %s", u.UnitID, denial.ReasonCode, denial.Field, denial.Correction)
		}
	}
	return nil
}

func checksAtHead(r *env.Reader) (lines []string, err error) {
	repo, err := git.Discover(r.Dir)
	if errors.Is(err, git.ErrNotRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, err := repo.Head(r.Context)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	checks, err := projectChecks(r.Context, repo, head.Commit)
	for _, c := range checks {
		lines = append(lines, shell.Join(c.Command))
	}
	return lines, err
}

// projectChecks reads the checks from a commit, which no unit can edit.
func projectChecks(ctx context.Context, repo git.Repo, commit string) ([]record.DeclaredCheck, error) {
	data, err := repo.ReadFile(ctx, commit, verdict.ChecksFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	checks, err := verdict.ParseChecks(data)
	if err != nil {
		return nil, fmt.Errorf("%s in commit %.12s: %w", verdict.ChecksFile, commit, err)
	}
	return checks, nil
}

// keep records a contract. Preparing the same again is no change, and anything else is refused.
func keep(w *env.Writer, c *record.FanoutContract) (*record.FanoutContract, error) {
	err := registry.FanoutContracts.Create(w.Store, c.FanoutID, c)
	if errors.Is(err, store.ErrExists) {
		var kept *record.FanoutContract
		if kept, err = registry.FanoutContracts.Get(w.Home, c.FanoutID); err == nil && !sameTerms(*kept, *c) {
			err = fmt.Errorf("%s has this goal with other units or safety rules; reword the goal to make a new fanout", c.FanoutID)
		}
		c = kept
	}
	if err != nil {
		return nil, err
	}
	path, err := registry.FanoutContracts.Path(w.Home, c.FanoutID)
	c.Artifacts = &record.FanoutArtifacts{ContractPath: path}
	return c, err
}

func sameTerms(a, b record.FanoutContract) bool {
	b.Source, b.MergePlan = a.Source, a.MergePlan
	first, _ := codec.Encode(&a)
	second, err := codec.Encode(&b)
	return err == nil && bytes.Equal(first, second)
}

// unitIndexes returns where the named units are in a contract.
func unitIndexes(c *record.FanoutContract, ids ...string) (indexes []int, err error) {
	for _, id := range ids {
		i := slices.Index(c.MergePlan.MergeOrder, id)
		if i < 0 {
			return nil, fmt.Errorf("%s has no unit %s%s", c.FanoutID, id, cmp.Or(codec.DidYouMean(id, c.MergePlan.MergeOrder), "; `omh coding fanout status "+c.FanoutID+"` lists them"))
		}
		indexes = append(indexes, i)
	}
	return indexes, nil
}
