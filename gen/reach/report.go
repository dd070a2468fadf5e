package reach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/runtime/kit/codec"
)

// A Bar is what a skill must do to pass.
type Bar struct {
	// MinReach is the least share of its held-back examples that must reach it, in percent.
	MinReach int `json:"min_reach"`
	// MaxStolen is the largest share of any other skill's requests that it may take, in percent.
	MaxStolen int `json:"max_stolen"`
}

// leastExamples is how many examples a skill needs for the measure to mean anything.
const leastExamples = 10

// A Report says how each measured skill did.
type Report struct {
	Passed bool     `json:"passed"`
	Bar    Bar      `json:"bar"`
	Skills []Result `json:"skills"`
}

// A Result is the outcome for one skill.
type Result struct {
	Skill    string `json:"skill"`
	Passed   bool   `json:"passed"`
	Examples int    `json:"examples"`
	Reached  int    `json:"reached"`
	// TakenBy lists the skills that got this one's examples. Steals lists those whose requests it got.
	TakenBy []Rival  `json:"taken_by"`
	Steals  []Rival  `json:"steals"`
	Faults  []string `json:"faults"`
}

// A Rival is another skill, with the requests that went to the wrong one of the two.
type Rival struct {
	Skill    string   `json:"skill"`
	Requests []string `json:"requests"`
	Tried    int      `json:"tried"`
}

type answer struct {
	Request
	choice string
}

func newReport(measured []string, answers []answer, bar Bar) *Report {
	report := &Report{Passed: true, Bar: bar, Skills: make([]Result, len(measured))}
	results := map[string]*Result{}
	for i, name := range measured {
		report.Skills[i] = Result{Skill: name, TakenBy: []Rival{}, Steals: []Rival{}, Faults: []string{}}
		results[name] = &report.Skills[i]
	}
	tried := map[string]int{}
	for _, a := range answers {
		tried[a.Skill]++
	}
	for _, a := range answers {
		owner, taker := results[a.Skill], results[a.choice]
		if owner != nil && owner == taker {
			owner.Reached++
			continue
		}
		if owner != nil {
			owner.TakenBy = withRequest(owner.TakenBy, a.choice, a.Text, tried[a.Skill])
		}
		if taker != nil {
			taker.Steals = withRequest(taker.Steals, a.Skill, a.Text, tried[a.Skill])
		}
	}
	for name, result := range results {
		result.Examples = tried[name]
		result.judge(bar)
		report.Passed = report.Passed && result.Passed
	}
	return report
}

func withRequest(rivals []Rival, skill, request string, tried int) []Rival {
	i := slices.IndexFunc(rivals, func(r Rival) bool { return r.Skill == skill })
	if i < 0 {
		return append(rivals, Rival{skill, []string{request}, tried})
	}
	rivals[i].Requests = append(rivals[i].Requests, request)
	return rivals
}

func (r *Result) judge(bar Bar) {
	mostFirst := func(a, b Rival) int { return cmp.Or(len(b.Requests)-len(a.Requests), cmp.Compare(a.Skill, b.Skill)) }
	slices.SortFunc(r.TakenBy, mostFirst)
	slices.SortFunc(r.Steals, mostFirst)
	fault := func(format string, args ...any) { r.Faults = append(r.Faults, fmt.Sprintf(format, args...)) }
	if r.Examples < leastExamples {
		fault("it has %d examples, too few to measure; write about 20 in examples.txt, as people would type them",
			r.Examples)
	} else if 100*r.Reached < bar.MinReach*r.Examples {
		fault("fewer than %d%% reach it; add examples in the words of those that were missed", bar.MinReach)
	}
	for _, rival := range r.Steals {
		if 100*len(rival.Requests) > bar.MaxStolen*rival.Tried {
			fault("it takes more than %d%% of the requests of %s; "+
				"say in its description and examples what sets it apart",
				bar.MaxStolen, rival.Skill)
		}
	}
	r.Passed = len(r.Faults) == 0
}

func (r *Report) String() string {
	const shownRivals = 3
	var out strings.Builder
	passed := 0
	for _, result := range r.Skills {
		fmt.Fprintf(&out, "%s: %d of %d held-back examples reach it\n", result.Skill, result.Reached, result.Examples)
		for _, rival := range result.TakenBy[:min(shownRivals, len(result.TakenBy))] {
			fmt.Fprintf(&out, "  loses %d to %s, such as %s\n",
				len(rival.Requests), rival.Skill, codec.Quote(rival.Requests[0]))
		}
		for _, rival := range result.Steals[:min(shownRivals, len(result.Steals))] {
			fmt.Fprintf(&out, "  takes %d of %d from %s, such as %s\n",
				len(rival.Requests), rival.Tried, rival.Skill, codec.Quote(rival.Requests[0]))
		}
		for _, fault := range result.Faults {
			fmt.Fprintf(&out, "  FAILS: %s\n", fault)
		}
		if result.Passed {
			passed++
		}
	}
	fmt.Fprintf(&out, "%d of %d pass. A skill must get %d%% of its own requests, and at most %d%% of another's.\n",
		passed, len(r.Skills), r.Bar.MinReach, r.Bar.MaxStolen)
	return out.String()
}
