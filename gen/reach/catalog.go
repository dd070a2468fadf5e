package reach

import (
	"omh/gen/emit/router"
	"omh/runtime/kit/match"
)

// InCatalog measures one of omh's own skills. These are in the router's model, so it trains a model
// without a third of the skill's examples and a few of each other skill's, and tries those.
func InCatalog(in router.Input, skill string, bar Bar) (*Report, error) {
	const ownEvery, othersEvery = 3, 20
	all := in.Examples
	in.Examples = nil
	var heldBack []router.Example
	for i, example := range all {
		if i%othersEvery == 0 && example.Label != skill || i%ownEvery == 0 && example.Label == skill {
			heldBack = append(heldBack, example)
		} else {
			in.Examples = append(in.Examples, example)
		}
	}
	trained, err := router.Train(in)
	if err != nil {
		return nil, err
	}
	model, err := match.Open(string(trained))
	if err != nil {
		return nil, err
	}
	name := func(label string) string {
		if label == match.None {
			return NoSkill
		}
		return label
	}
	answers := make([]answer, len(heldBack))
	for i, example := range heldBack {
		answers[i] = answer{Request{example.Text, name(example.Label)}, NoSkill}
		ranking := model.Rank(example.Text)
		if len(ranking.Candidates) > 0 && ranking.Candidates[0].Probability > ranking.None {
			answers[i].choice = ranking.Candidates[0].Label
		}
	}
	return newReport([]string{skill}, answers, bar), nil
}
