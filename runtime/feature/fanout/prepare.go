package fanout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/settings"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// CodingFanoutValidate implements op.FanoutHandler.
func (Area) CodingFanoutValidate(r *env.Reader, args *op.CodingFanoutValidateArgs) (*record.FanoutValidation, error) {
	text, err := r.ReadText(args.Units)
	if err != nil {
		return nil, err
	}
	var g graph
	units, err := parseUnits(text)
	if err == nil {
		g, err = newGraph(units, rootOf(r))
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
	g, err := newGraph(units, rootOf(&w.Reader))
	if err != nil {
		return nil, err
	}
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	org := gate.LoadOrg(w.Home, chosen)
	c, err := freeze(goal, g, chosen.DefaultExecutor)
	if err != nil {
		return nil, err
	}
	c.Source = args.Source
	c.SafetyProfileRevision = gate.Revision(org)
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

// rootOf returns the top of the caller's working tree, or the caller's folder outside git.
func rootOf(r *env.Reader) string {
	repo, _ := git.Discover(r.Dir)
	return cmp.Or(repo.Root, r.Dir)
}

// normalGoal makes a goal the same whether it came as an argument or from a file, whose lines an editor may pad.
func normalGoal(text string) string {
	lines := strings.Split(codec.UnixLines(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func freeze(goal string, g graph, owner vocab.Executor) (*record.FanoutContract, error) {
	digest := codec.Digest(goal)
	c := &record.FanoutContract{FanoutID: "fanout-" + digest[:12]}
	c.MergePlan.MergeOrder = g.mergeOrder()
	c.Goal = record.FanoutGoal{
		SHA256:     digest,
		Summary:    "Split into " + strings.Join(c.MergePlan.MergeOrder, ", "),
		InputChars: utf8.RuneCountInString(goal),
	}
	notes := slices.Clone(g.sharedFiles)
	for _, in := range g.units {
		in.Title = cmp.Or(in.Title, in.UnitID)
		in.Owner = cmp.Or(in.Owner, owner)
		u := freezeUnit(c, g, in)
		unitNotes, err := risksOf(&u)
		if err != nil {
			return nil, err
		}
		notes = append(notes, unitNotes...)
		c.Units = append(c.Units, u)
	}
	c.MergePlan.ConflictRiskNotes = notes
	return c, nil
}

func freezeUnit(c *record.FanoutContract, g graph, in record.UnitInput) record.FanoutUnit {
	u := record.FanoutUnit{
		UnitID:            in.UnitID,
		Title:             in.Title,
		Role:              in.Role,
		DependsOn:         in.DependsOn,
		Owner:             in.Owner,
		Model:             in.Model,
		ReasoningEffort:   in.ReasoningEffort,
		RunRef:            runOf(c, in.UnitID),
		BranchSuggestion:  branchOf(c, in.UnitID),
		Boundary:          record.UnitBoundary{FileScope: in.FileScope},
		IntegrationChecks: in.VerificationCommands,
	}
	for _, other := range g.units {
		for _, scope := range other.FileScope {
			isOwn := slices.Contains(in.FileScope, scope) || scope == wholeRepository
			if g.independent(u.UnitID, other.UnitID) && !isOwn {
				u.Boundary.DoNotTouch = append(u.Boundary.DoNotTouch, scope)
			}
		}
	}
	return u
}

func runOf(c *record.FanoutContract, unit string) string { return c.FanoutID + "-" + unit }

// risksOf says what the caller may not expect of a unit.
func risksOf(u *record.FanoutUnit) (notes []string, err error) {
	if policy.HeadlessExecutorsRow(u.Owner) == nil {
		const format = "%s cannot be dispatched: its owner is %s, and omh starts only codex and claude-code"
		notes = append(notes, fmt.Sprintf(format, u.UnitID, u.Owner))
	}
	if strings.Contains(u.Title, codec.Redacted) {
		const format = "the title of %s holds what looks like a secret, and its executor will read %s there"
		notes = append(notes, fmt.Sprintf(format, u.UnitID, codec.Redacted))
	}
	if len(u.IntegrationChecks) == 0 {
		notes = append(notes, u.UnitID+" has no verification_commands, so only the final gate can check it")
	}
	note, err := checkEffort(u)
	if note != "" {
		notes = append(notes, note)
	}
	return notes, err
}

// preflight puts each unit before the safety rules. With a root, it also follows links.
func preflight(c *record.FanoutContract, goal string, org gate.Org, root string) error {
	var carried []vocab.DataClass
	if codec.HasSecret(goal) {
		carried = append(carried, vocab.DataClassCredentialMaterial)
	}
	for _, u := range c.Units {
		request := &record.PreflightRequest{
			Owner:         string(u.Owner),
			ApprovedScope: "fanout",
			TargetPaths:   u.Boundary.FileScope,
			DataClasses:   carried,
		}
		var outside []string
		if root != "" {
			outside = gate.Outside(root, request.TargetPaths)
		}
		if denial := gate.Preflight(request, org, outside); denial != nil {
			return fmt.Errorf("the safety preflight denies unit %s (%s in %s); %s",
				u.UnitID, denial.ReasonCode, denial.Field, denial.Correction)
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
	checks, err := declaredChecks(r.Context, repo, head.Commit)
	for _, c := range checks {
		lines = append(lines, shell.Join(c.Command))
	}
	return lines, err
}

// keep records a contract. Preparing the same again is no change, and anything else is refused.
func keep(w *env.Writer, c *record.FanoutContract) (*record.FanoutContract, error) {
	err := registry.FanoutContracts.Create(w.Store, c.FanoutID, c)
	if errors.Is(err, store.ErrExists) {
		c, err = sameAsStored(&w.Reader, c)
	}
	if err != nil {
		return nil, err
	}
	path, err := registry.FanoutContracts.Path(w.Home, c.FanoutID)
	c.Artifacts = &record.FanoutArtifacts{ContractPath: path}
	return c, err
}

func sameAsStored(r *env.Reader, c *record.FanoutContract) (*record.FanoutContract, error) {
	stored, err := registry.FanoutContracts.Get(r.Home, c.FanoutID)
	if err == nil && !sameTerms(*stored, *c) {
		return nil, fmt.Errorf("%s has this goal with other units or safety rules; "+
			"reword the goal to make a new fanout",
			c.FanoutID)
	}
	return stored, err
}

func sameTerms(a, b record.FanoutContract) bool {
	b.Source = a.Source
	b.MergePlan = a.MergePlan
	first, _ := codec.Encode(&a)
	second, err := codec.Encode(&b)
	return err == nil && bytes.Equal(first, second)
}
