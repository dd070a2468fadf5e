package learning

import (
	"slices"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// judge reports whether a check can be made on a trace, and whether it holds.
func judge(t *record.LearningTrace, name vocab.RubricCheck) (applies, holds bool) {
	switch name {
	case vocab.RubricCheckRouteClear:
		return t.Route != nil, t.Route != nil && t.Route.Action != vocab.RouteActionClarify
	case vocab.RubricCheckExpectedWorkflow:
		return t.Expected.Workflow != "", t.Expected.Workflow == t.Selected.Workflow
	case vocab.RubricCheckExpectedHarness:
		return t.Expected.Harness != "", t.Expected.Harness == t.Selected.Harness
	case vocab.RubricCheckExpectedNextAction:
		return t.Expected.NextAction != "", t.Expected.NextAction == t.Selected.NextAction
	case vocab.RubricCheckOutcomeUseful:
		return t.Outcome != vocab.TraceOutcomeUnknown, t.Outcome == vocab.TraceOutcomeUseful
	case vocab.RubricCheckRunCompleted:
		return t.RunID != "", t.RunCompleted
	}
	return false, false
}

// overall is failed if anything failed, and passed only if something passed.
func overall(passed, failed int) vocab.CaseResult {
	switch {
	case failed > 0:
		return vocab.CaseResultFailed
	case passed > 0:
		return vocab.CaseResultPassed
	}
	return vocab.CaseResultSkipped
}

func evaluate(t *record.LearningTrace, rubric vocab.Rubric) record.TraceEval {
	eval := record.TraceEval{TraceID: t.TraceID, Rubric: rubric}
	counts := map[vocab.CaseResult]int{}
	for _, name := range policy.RubricsRow(rubric).Checks {
		result := record.RubricResult{Name: name, Status: vocab.CaseResultSkipped}
		if applies, holds := judge(t, name); applies && holds {
			result.Status = vocab.CaseResultPassed
		} else if applies {
			result.Status = vocab.CaseResultFailed
		}
		eval.Checks = append(eval.Checks, result)
		counts[result.Status]++
	}
	eval.Status = overall(counts[vocab.CaseResultPassed], counts[vocab.CaseResultFailed])
	return eval
}

// LearningEval implements op.LearningHandler.
func (Area) LearningEval(w *env.Writer, args *op.LearningEvalArgs) (*record.TraceEval, error) {
	trace, err := registry.LearningTraces.Get(w.Home, args.TraceID)
	if err != nil {
		return nil, err
	}
	eval := evaluate(trace, args.Rubric)
	if !args.DryRun {
		keep := func(t *record.LearningTrace) error {
			t.Evals = slices.DeleteFunc(t.Evals, func(e record.TraceEval) bool { return e.Rubric == eval.Rubric })
			t.Evals = append(t.Evals, eval)
			return nil
		}
		if _, _, err := registry.LearningTraces.Update(w.Store, args.TraceID, store.Guard{}, keep); err != nil {
			return nil, err
		}
	}
	return &eval, env.Verdict(eval.Status != vocab.CaseResultFailed)
}
