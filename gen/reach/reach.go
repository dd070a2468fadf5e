// Package reach measures whether requests will reach a skill, and which other skills it fights.
package reach

import (
	"context"
	"errors"
	"slices"
	"sync"

	"omh/gen/ir"
	"omh/gen/skilldir"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/match/index"
)

// NoSkill stands for a request that needs no skill, or that gets no hint.
const NoSkill = "(no skill)"

const (
	// parts is how many times the examples are tried. Each time, the router has not seen one part of them.
	parts = 5
	// sampleSize is how many of another skill's requests are tried.
	sampleSize = 10
)

// A Request is something that a person types, with the skill that should get it.
type Request struct{ Text, Skill string }

// A Trial is what to measure.
type Trial struct {
	OMH      string
	Measured []*skilldir.Folder
	// Beside are installed too, and their requests are tried.
	Beside []*skilldir.Folder
	// Builtin are the requests of omh's own skills, and those that need none.
	Builtin []Request
}

// A round is one home, and the requests that are tried in it.
type round struct {
	skills   []installed
	requests []Request
	choices  []string
}

// Run tries each example of the measured skills while it is held back from the router. Then it
// tries the requests of all other skills.
func (t Trial) Run(ctx context.Context, bar Bar) (*Report, error) {
	rounds := t.rounds()
	failures := make([]error, len(rounds))
	var wg sync.WaitGroup
	for i, r := range rounds {
		wg.Go(func() { r.choices, failures[i] = ask(ctx, t.OMH, r.skills, r.requests) })
	}
	wg.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	var answers []answer
	for _, r := range rounds {
		for i, request := range r.requests {
			answers = append(answers, answer{request, r.choices[i]})
		}
	}
	var measured []string
	for _, folder := range t.Measured {
		measured = append(measured, folder.SkillName())
	}
	return newReport(measured, answers, bar), nil
}

func (t Trial) rounds() (rounds []*round) {
	others := &round{requests: slices.Clone(t.Builtin)}
	for _, folder := range t.Beside {
		examples := examplesOf(folder)
		others.skills = append(others.skills, installed{folder, examples})
		if len(examples) == 0 {
			examples = []string{folder.Page.Text("description")}
		}
		others.requests = append(others.requests, Sample(folder.SkillName(), examples)...)
	}
	for part := range parts {
		r := &round{skills: slices.Clone(others.skills)}
		for _, folder := range t.Measured {
			var seen []string
			for i, example := range examplesOf(folder) {
				if i%parts == part {
					r.requests = append(r.requests, Request{example, folder.SkillName()})
				} else {
					seen = append(seen, example)
				}
			}
			r.skills = append(r.skills, installed{folder, seen})
		}
		rounds = append(rounds, r)
	}
	for _, folder := range t.Measured {
		others.skills = append(others.skills, installed{folder, examplesOf(folder)})
	}
	return append(rounds, others)
}

// Sample returns a few of a skill's requests, from all over the list.
func Sample(skill string, examples []string) (requests []Request) {
	count := min(sampleSize, len(examples))
	for i := range count {
		requests = append(requests, Request{examples[i*len(examples)/count], skill})
	}
	return requests
}

func examplesOf(folder *skilldir.Folder) []string {
	file := folder.File(ir.ExamplesFile)
	if file == nil {
		return nil
	}
	text, _ := codec.Text(file.Data) // the router reads none from a file that is not text either
	return index.ParseExamples(codec.UnixLines(text))
}
