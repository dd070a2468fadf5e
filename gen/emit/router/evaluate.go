package router

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"omh/runtime/kit/match"
)

// Evaluate cross-validates the router: each example is ranked by an encoded model that was trained on the other folds.
func Evaluate(in Input, folds int) (Report, error) {
	if folds < 2 || folds > len(in.Examples) {
		return Report{}, fmt.Errorf(
			"cannot make %d folds of %d examples; ask for at least 2 and at most one for each example",
			folds, len(in.Examples))
	}
	c, err := newCorpus(in)
	if err != nil {
		return Report{}, err
	}
	outcomes, err := c.crossValidate(folds)
	if err != nil {
		return Report{}, err
	}
	return summarize(outcomes, in.Skills, folds), nil
}

// An outcome is how one held-out example was ranked.
type outcome struct {
	Example
	top  []match.Candidate // the best three
	none float64
}

// crossValidate deals the examples out in turn. They are sorted, so every fold gets its share of each label and
// language.
func (c *corpus) crossValidate(folds int) ([]outcome, error) {
	outcomes := make([]outcome, len(c.examples))
	faults := make([]error, folds)
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for fold := range folds {
		slots <- struct{}{}
		running.Go(func() {
			faults[fold] = c.rankFold(outcomes, fold, folds)
			<-slots
		})
	}
	running.Wait()
	return outcomes, errors.Join(faults...)
}

func (c *corpus) rankFold(outcomes []outcome, fold, folds int) error {
	var training []sample
	for i, example := range c.examples {
		if i%folds != fold {
			training = append(training, example)
		}
	}
	blob, err := c.train(training)
	if err != nil {
		return err
	}
	model, err := match.Open(string(blob))
	if err != nil {
		return err
	}
	for i := fold; i < len(c.examples); i += folds {
		ranking := model.Rank(c.examples[i].Text)
		top := append([]match.Candidate(nil), ranking.Candidates[:min(3, len(ranking.Candidates))]...)
		outcomes[i] = outcome{Example: c.examples[i].Example, top: top, none: ranking.None}
	}
	return nil
}
