package loop

import (
	"regexp"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/request"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// fewestTerms is what it takes to name both an action and its object.
const fewestTerms = 2

// LoopAssess implements op.LoopHandler.
func (Area) LoopAssess(r *env.Reader, args *op.LoopAssessArgs) (*record.LoopAssessed, error) {
	assessment, err := assessMessage(r, args.MessageInput, args.IncludeGoal)
	return &record.LoopAssessed{LoopabilityAssessment: assessment}, err
}

// LoopStartCard implements op.LoopHandler.
func (Area) LoopStartCard(r *env.Reader, args *op.LoopStartCardArgs) (*record.LoopStartCardShown, error) {
	assessment, err := assessMessage(r, args.MessageInput, args.IncludeGoal)
	if err != nil {
		return nil, err
	}
	card := record.LoopStartCard{
		Source:                   args.Source,
		LoopabilityAssessment:    assessment,
		DefaultExecutor:          args.DefaultExecutor,
		DefaultPermissionProfile: args.PermissionProfile,
		AllowedActions:           gate.ProfileActions(args.PermissionProfile),
		NextAction:               vocab.LoopStartActionStartLoop,
	}
	ask := func(id, question string) {
		card.RequiredInputs = append(card.RequiredInputs, record.GoalItem{ID: id, Summary: question})
	}
	switch assessment.Loopability {
	case vocab.LoopabilityDirectTask:
		card.NextAction = vocab.LoopStartActionRouteDirectTask
		return &record.LoopStartCardShown{LoopStartCard: card}, nil
	case vocab.LoopabilityLoopable:
	default:
		card.NextAction = vocab.LoopStartActionConvertToLoopGoal
		ask("goal_reframe", "Which part of this can be worked on and measured here?")
	}
	ask("success_criteria", "Which command or number shows that it is done?")
	ask("permission_profile", "May the loop do what "+string(args.PermissionProfile)+" allows?")
	if args.DefaultExecutor == vocab.ExecutorChoose {
		ask("executor", "Who should do the coding?")
	}
	return &record.LoopStartCardShown{LoopStartCard: card}, nil
}

func assessMessage(r *env.Reader, in record.MessageInput, include bool) (record.LoopAssessment, error) {
	text, err := request.Text(r, in)
	if err != nil {
		return record.LoopAssessment{}, err
	}
	assessment := Assess(text)
	if include {
		assessment.NorthStar = record.Summary.Clean(text)
	}
	return assessment, nil
}

// Assess says whether a request suits a loop, going by its wording alone.
func Assess(text string) record.LoopAssessment {
	class, cue := classify(text)
	return record.LoopAssessment{
		Loopability: class, Reason: class.Meaning(), Cue: cue, GoalSummaryHash: codec.Digest(text),
	}
}

// assessFramed is Assess for a goal that comes with criteria, which supply any measure that it lacks.
func assessFramed(text string) record.LoopAssessment {
	assessment := Assess(text)
	if assessment.Cue == "" {
		assessment.Loopability, assessment.Reason = vocab.LoopabilityLoopable, vocab.LoopabilityLoopable.Meaning()
	}
	return assessment
}

func classify(text string) (class vocab.Loopability, cue string) {
	text = match.Normalize(codec.OneLine(text[:min(len(text), policy.LoopAssessedBytes)]))
	for _, row := range policy.LoopCues {
		if cue := regexp.MustCompile(row.Pattern).FindString(text); cue != "" {
			return row.Loopability, cue
		}
	}
	if len(match.Terms(text)) < fewestTerms {
		return vocab.LoopabilityNeedsClarification, ""
	}
	return vocab.LoopabilityNeedsReframe, ""
}
