package deliverable

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/steps"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// flagsFor lists the flags that bring each kind of evidence. Every stage takes --note as well.
func flagsFor(needs vocab.WorkEvidence) []string {
	return map[vocab.WorkEvidence][]string{
		vocab.WorkEvidenceFile:     {"--file", "--type", "--drop"},
		vocab.WorkEvidenceSource:   {"--source", "--provenance", "--trust", "--drop"},
		vocab.WorkEvidenceOutline:  {"--section"},
		vocab.WorkEvidenceCoverage: {"--file", "--type", "--skip", "--drop"},
		vocab.WorkEvidenceCheck:    {"--note"},
	}[needs]
}

// givenFlags lists the flags of evidence that are set.
func givenFlags(args *op.WorkObserveArgs) (given []string) {
	for flag, set := range map[string]bool{
		"--file": len(args.Files) > 0, "--type": args.Type != "", "--drop": len(args.Drops) > 0,
		"--source": len(args.Sources) > 0, "--provenance": args.Provenance != "", "--trust": args.Trust != "",
		"--section": len(args.Sections) > 0, "--skip": len(args.Skips) > 0, "--note": args.Note != "",
	} {
		if set {
			given = append(given, flag)
		}
	}
	return given
}

// findStage returns the stage that the arguments name, or nil if they only complete the card.
// It refuses evidence that the stage has no use for.
func findStage(kind vocab.WorkKind, args *op.WorkObserveArgs) (*record.ProcedureStep, error) {
	given := givenFlags(args)
	if args.Stage == "" && args.Complete && given == nil {
		return nil, nil
	}
	stages := steps.OfWork(kind)
	stage := stages.Find(args.Stage)
	if stage == nil {
		return nil, fmt.Errorf("a %s card has the stages %s; pass one as --stage, or only --complete%s",
			kind, codec.Join(stages.Names()), codec.DidYouMean(args.Stage, stages.Names()))
	}
	items := len(args.Files) + len(args.Sources) + len(args.Sections) + len(args.Skips) + len(args.Drops)
	brings := items > 0 || stage.Needs == vocab.WorkEvidenceCheck && args.Note != ""
	isUseless := func(flag string) bool { return flag != "--note" && !slices.Contains(flagsFor(stage.Needs), flag) }
	if !brings || slices.ContainsFunc(given, isUseless) {
		return nil, fmt.Errorf("that is not what %s needs; give %s", stage.Name, usage(*stage))
	}
	return stage, nil
}

// observe adds the evidence in the arguments to a card.
func observe(r *env.Reader, card *record.WorkCard, args *op.WorkObserveArgs) error {
	stage, err := findStage(card.Kind, args)
	if stage == nil {
		return err
	}
	if max(len(args.Files), len(args.Sources), len(args.Sections), len(args.Skips)) > policy.WorkItems {
		return fmt.Errorf("a card holds at most %d files, sources or sections; split the work", policy.WorkItems)
	}
	before := slices.Clone(card.Files)
	if err := addEvidence(r, card, stage, args); err != nil {
		return err
	}
	if args.Note != "" {
		note := record.WorkNote{Stage: stage.Name, Note: args.Note}
		card.Notes = put(card.Notes, func(n record.WorkNote) string { return n.Stage }, note)
	}
	if !slices.EqualFunc(before, card.Files, func(a, b record.WorkFile) bool { return a.SHA256 == b.SHA256 }) {
		undoChecks(card, stage.Name)
	}
	return nil
}

func addEvidence(r *env.Reader, card *record.WorkCard, stage *record.ProcedureStep, args *op.WorkObserveArgs) error {
	if err := drop(r, card, stage, args.Drops); err != nil {
		return err
	}
	if err := addFiles(r, card, stage, args); err != nil {
		return err
	}
	if err := addSources(card, stage, args); err != nil {
		return err
	}
	if err := addSections(card, args.Sections); err != nil {
		return err
	}
	return skip(card, args)
}

// undoChecks forgets what was seen on looking at the files of a stage, once those have changed.
func undoChecks(card *record.WorkCard, stage string) {
	stages := steps.OfWork(card.Kind)
	card.Notes = slices.DeleteFunc(card.Notes, func(n record.WorkNote) bool {
		noted := stages.Find(n.Stage)
		return noted != nil && noted.Checks == stage
	})
}

// put replaces the item with the same key, or else adds it.
func put[T any](items []T, key func(T) string, item T) []T {
	if i := slices.IndexFunc(items, func(old T) bool { return key(old) == key(item) }); i >= 0 {
		items[i] = item
		return items
	}
	return append(items, item)
}

func addFiles(r *env.Reader, card *record.WorkCard, stage *record.ProcedureStep, args *op.WorkObserveArgs) error {
	for _, path := range args.Files {
		file, text, err := inspect(r.Abs(path), args.Type, stage)
		if err != nil {
			return err
		}
		for _, other := range card.Files {
			if other.Stage != stage.Name && (other.Path == file.Path || other.SHA256 == file.SHA256) {
				return fmt.Errorf("%s is the evidence for %s already; %s needs a file of its own",
					path, other.Stage, stage.Name)
			}
		}
		if stage.Needs == vocab.WorkEvidenceCoverage {
			file.Covers = covered(text, card.Sections)
		}
		card.Files = put(card.Files, func(f record.WorkFile) string { return f.Path }, file)
	}
	return nil
}

func addSources(card *record.WorkCard, stage *record.ProcedureStep, args *op.WorkObserveArgs) error {
	for _, source := range args.Sources {
		if source == "" {
			return errors.New("a source is empty; give a link, a DOI or a citation")
		}
		card.Sources = put(card.Sources, func(s record.WorkSource) string { return s.Source }, record.WorkSource{
			Stage:      stage.Name,
			Source:     source,
			Provenance: cmp.Or(args.Provenance, vocab.SourceProvenanceUnknown),
			Trust:      cmp.Or(args.Trust, vocab.SourceTierUnattributed),
		})
	}
	return nil
}

// addSections only adds: a section is left out by skipping it, with a reason.
func addSections(card *record.WorkCard, names []string) error {
	for _, name := range names {
		if words(name) == "" {
			return fmt.Errorf("the section %s has no name; give its heading", codec.Quote(name))
		} else if sectionAt(card, name) < 0 {
			card.Sections = append(card.Sections, record.WorkSection{Name: name})
		}
	}
	return nil
}

func drop(r *env.Reader, card *record.WorkCard, stage *record.ProcedureStep, names []string) error {
	for _, name := range names {
		before := len(card.Files) + len(card.Sources)
		card.Files = slices.DeleteFunc(card.Files, func(f record.WorkFile) bool {
			return f.Stage == stage.Name && f.Path == r.Abs(name)
		})
		card.Sources = slices.DeleteFunc(card.Sources, func(s record.WorkSource) bool {
			return s.Stage == stage.Name && s.Source == name
		})
		if len(card.Files)+len(card.Sources) == before {
			return fmt.Errorf("%s has no %s; `omh work status %s --json` lists what it has",
				stage.Name, codec.Quote(name), card.CardID)
		}
	}
	return nil
}

func skip(card *record.WorkCard, args *op.WorkObserveArgs) error {
	for _, name := range args.Skips {
		i := sectionAt(card, name)
		if i < 0 || args.Note == "" {
			return fmt.Errorf("%s cannot be skipped; name a section of the outline, and say why with --note",
				codec.Quote(name))
		}
		card.Sections[i].Skipped = args.Note
	}
	return nil
}

// requireObserved refuses a stage whose predecessors lack evidence, and completion while any stage does.
func requireObserved(status *record.WorkStatus, args *op.WorkObserveArgs) error {
	stages, done := steps.OfWork(status.Kind), isObserved(status)
	next := stages.Next(done)
	if next == nil || !args.Complete && stages.Admit(args.Stage, done) == nil {
		return nil
	}
	lacking := statusOfStage(status, next.Name)
	return fmt.Errorf("%s is %s (%s), so nothing was recorded; run `%s` first",
		lacking.Stage, lacking.Status, lacking.Detail, status.NextAction)
}
