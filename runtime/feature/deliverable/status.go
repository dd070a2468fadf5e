package deliverable

import (
	"fmt"
	"path/filepath"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/steps"
	"omh/runtime/core/trust"
	"omh/runtime/kit/codec"
)

// statusOf says where a card stands, given what has become of each file that changed.
func statusOf(card *record.WorkCard, changed map[string]string) *record.WorkStatus {
	status := &record.WorkStatus{
		WorkSummary:    record.WorkSummary{CardID: card.CardID, Kind: card.Kind, Title: card.Title},
		RecordRevision: card.RecordRevision,
		Files:          card.Files,
		Sources:        card.Sources,
		Sections:       sectionsOf(card, changed),
	}
	stages := steps.OfWork(card.Kind)
	for _, stage := range stages {
		status.Stages = append(status.Stages, judgeStage(card, stage, status.Sections, changed))
	}
	switch next := stages.Next(isObserved(status)); {
	case next != nil:
		status.Status = statusOfStage(status, next.Name).Status
		status.NextAction = fmt.Sprintf("omh work observe %s --stage %s %s", card.CardID, next.Name, usage(*next))
	case card.CompletedAt != "":
		status.Status = vocab.WorkStateComplete
	default:
		status.Status = vocab.WorkStateObserved
		status.NextAction = "omh work observe " + card.CardID + " --complete"
	}
	if len(changed) > 0 {
		status.Status = vocab.WorkStateChanged
	}
	return status
}

func statusOfStage(status *record.WorkStatus, name string) (found record.WorkStageStatus) {
	for _, stage := range status.Stages {
		if stage.Stage == name {
			return stage
		}
	}
	return found
}

// isObserved returns the test by which core/steps knows that a stage is done.
func isObserved(status *record.WorkStatus) func(record.ProcedureStep) bool {
	return func(stage record.ProcedureStep) bool {
		return statusOfStage(status, stage.Name).Status == vocab.WorkStateObserved
	}
}

// usage shows the flags that bring a stage its evidence.
func usage(stage record.ProcedureStep) string {
	switch stage.Needs {
	case vocab.WorkEvidenceSource:
		return "--source <link> --provenance <how> --trust <tier>"
	case vocab.WorkEvidenceOutline:
		return "--section <heading> ..."
	case vocab.WorkEvidenceCheck:
		return "--note <what you saw>"
	default:
		return "--file <path>"
	}
}

// lacks says what a stage without evidence needs.
func lacks(stage record.ProcedureStep) string {
	if len(stage.Types) > 0 {
		return "needs a file: " + codec.Join(stage.Types)
	}
	return "needs " + usage(stage)
}

func judgeStage(
	card *record.WorkCard, stage record.ProcedureStep, sections []record.SectionStatus, changed map[string]string,
) record.WorkStageStatus {
	s := record.WorkStageStatus{Stage: stage.Name, Status: vocab.WorkStateObserved, Basis: vocab.BasisReported}
	var names []string
	for _, file := range card.Files {
		if file.Stage != stage.Name && file.Stage != stage.Checks {
			continue
		}
		if how := changed[file.Path]; how != "" {
			return record.WorkStageStatus{Stage: s.Stage, Status: vocab.WorkStateChanged, Detail: file.Path + " " + how}
		}
		names = append(names, filepath.Base(file.Path))
	}
	note := noteOn(card, stage.Name)
	var met bool
	switch stage.Needs {
	case vocab.WorkEvidenceFile:
		met, s.Detail = len(names) > 0, strings.Join(names, ", ")
		s.Basis = vocab.BasisMeasured
	case vocab.WorkEvidenceSource:
		met, s.Detail = sourcesMet(card, stage)
	case vocab.WorkEvidenceOutline:
		met = len(card.Sections) > 0
		if met {
			s.Detail = fmt.Sprint("sections: ", len(card.Sections))
		}
	case vocab.WorkEvidenceCoverage:
		met, s.Detail = coverageMet(sections)
		s.Basis = vocab.BasisMeasured
	case vocab.WorkEvidenceCheck:
		met, s.Detail = note != "", note
	}
	if !met {
		s.Status, s.Basis = vocab.WorkStatePending, ""
	}
	if s.Detail == "" {
		s.Detail = lacks(stage)
	}
	if stage.Needs != vocab.WorkEvidenceCheck {
		s.Note = note
	}
	return s
}

func noteOn(card *record.WorkCard, stage string) string {
	for _, n := range card.Notes {
		if n.Stage == stage {
			return n.Note
		}
	}
	return ""
}

func sourcesMet(card *record.WorkCard, stage record.ProcedureStep) (met bool, detail string) {
	var all, attributed int
	for _, source := range card.Sources {
		if source.Stage != stage.Name {
			continue
		}
		all++
		if trust.Backs(source.Trust, vocab.SourceClaimKindApproach) {
			attributed++
		}
	}
	if all == 0 {
		return false, ""
	}
	return attributed > 0 || !stage.Attributed, fmt.Sprintf("%d of %d sources attributed", attributed, all)
}
