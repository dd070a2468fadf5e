package deliverable

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/trust"
	"omh/runtime/kit/codec"
)

// statusOf projects a card, given what has become of each file that changed.
func statusOf(card *record.WorkCard, changed map[string]string) *record.WorkStatus {
	status := &record.WorkStatus{
		WorkSummary:    record.WorkSummary{CardID: card.CardID, Kind: card.Kind, Title: card.Title, Status: vocab.WorkStandingObserved},
		RecordRevision: card.RecordRevision, Files: card.Files, Sources: card.Sources, Sections: sectionsOf(card, changed),
	}
	for _, stage := range stagesOf(card.Kind) {
		s := stageStatus(card, stage, status.Sections, changed)
		status.Stages = append(status.Stages, s)
		if s.Status != vocab.WorkStandingObserved && status.NextAction == "" {
			status.Status, status.NextAction = s.Status, fmt.Sprintf("omh work observe %s --stage %s %s", card.CardID, stage.Name, usage(stage))
		}
	}
	switch {
	case len(changed) > 0:
		status.Status = vocab.WorkStandingChanged
	case status.NextAction != "":
	case card.CompletedAt != "":
		status.Status = vocab.WorkStandingComplete
	default:
		status.NextAction = "omh work observe " + card.CardID + " --complete"
	}
	return status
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

func stageStatus(card *record.WorkCard, stage record.ProcedureStep, sections []record.SectionStatus, changed map[string]string) record.WorkStageStatus {
	var names []string
	for _, file := range card.Files {
		if file.Stage != stage.Name && file.Stage != stage.Checks {
			continue
		}
		if fate := changed[file.Path]; fate != "" {
			return record.WorkStageStatus{Stage: stage.Name, Status: vocab.WorkStandingChanged, Detail: file.Path + " " + fate}
		}
		names = append(names, filepath.Base(file.Path))
	}
	var met bool
	s := record.WorkStageStatus{Stage: stage.Name, Status: vocab.WorkStandingObserved, Basis: vocab.BasisReported}
	switch stage.Needs {
	case vocab.WorkEvidenceFile:
		met, s.Detail, s.Basis = names != nil, strings.Join(names, ", "), vocab.BasisMeasured
	case vocab.WorkEvidenceSource:
		met, s.Detail = sourcesMet(card, stage)
	case vocab.WorkEvidenceOutline:
		if met = len(card.Sections) > 0; met {
			s.Detail = fmt.Sprint("sections: ", len(card.Sections))
		}
	case vocab.WorkEvidenceCoverage:
		met, s.Detail = coverageMet(sections)
		s.Basis = vocab.BasisMeasured
	case vocab.WorkEvidenceCheck:
		if i := slices.IndexFunc(card.Notes, func(n record.WorkNote) bool { return n.Stage == stage.Name }); i >= 0 {
			met, s.Detail = true, card.Notes[i].Note
		}
	}
	if !met {
		s.Status, s.Basis = vocab.WorkStandingPending, ""
	}
	if s.Detail == "" {
		s.Detail = lacks(stage)
	}
	return s
}

func sourcesMet(card *record.WorkCard, stage record.ProcedureStep) (met bool, detail string) {
	var all, attributed int
	for _, source := range card.Sources {
		if source.Stage == stage.Name {
			if all++; trust.Backs(source.Trust, vocab.SourceClaimKindApproach) {
				attributed++
			}
		}
	}
	if all == 0 {
		return false, ""
	}
	return attributed > 0 || !stage.Attributed, fmt.Sprintf("%d of %d sources attributed", attributed, all)
}
