package router

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/runtime/kit/match"
)

const shownConfusions = 15

// A Report holds the results of cross-validation.
type Report struct {
	Folds      int
	Overall    Accuracy
	Languages  []Accuracy
	Thresholds []Threshold
	Confusions []Confusion // the most frequent first
}

// A Share counts the cases in which something held.
type Share struct {
	Hits, Of int
}

// Accuracy scores the examples of one language, or of all.
type Accuracy struct {
	Lang string
	Best Share // the likeliest label, no workflow included, is the example's
	Top3 Share // of examples that need a skill: it is among the best three
}

// likeliest is the rule without bounds.
var likeliest = match.Rule{MinSkill: 0, MinOdds: 1}

// reportedRules run from the most eager to the most careful.
var reportedRules = []match.Rule{
	likeliest, {MinSkill: 0.15, MinOdds: 2}, {MinSkill: 0.3, MinOdds: 2}, {MinSkill: 0.3, MinOdds: 4},
	{MinSkill: 0.3, MinOdds: 8}, {MinSkill: 0.4, MinOdds: 4}, {MinSkill: 0.6, MinOdds: 4}, {MinSkill: 0.8, MinOdds: 4},
}

// A Threshold shows what follows from a rule.
type Threshold struct {
	match.Rule
	Right         Share // dispatched its skill, or rightly nothing
	WrongDispatch Share
	AbstainRight  Share // of examples that need no workflow
	Precision     Share // of dispatches
}

// A Confusion counts how often either of two labels was taken for the other.
type Confusion struct {
	Labels  [2]string
	Count   int
	Related bool // the catalog names one as related to the other
}

func (s *Share) count(hit bool) {
	s.Of++
	if hit {
		s.Hits++
	}
}

// String gives the share as a percentage.
func (s Share) String() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(s.Hits)/float64(s.Of))
}

// decide returns the label that a rule chooses.
func (o outcome) decide(rule match.Rule) string {
	if best := o.top[0]; rule.Holds(best.Probability, o.none) {
		return best.Label
	}
	return match.None
}

func summarize(outcomes []outcome, skills []Skill, folds int) Report {
	report := Report{Folds: folds, Overall: accuracy("all", outcomes), Confusions: confusions(outcomes, skills)}
	for _, lang := range languages {
		own := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.Lang != lang })
		if len(own) > 0 {
			report.Languages = append(report.Languages, accuracy(lang, own))
		}
	}
	for _, rule := range reportedRules {
		report.Thresholds = append(report.Thresholds, threshold(rule, outcomes))
	}
	return report
}

func accuracy(lang string, outcomes []outcome) Accuracy {
	a := Accuracy{Lang: lang}
	for _, o := range outcomes {
		a.Best.count(o.decide(likeliest) == o.Label)
		if o.Label != match.None {
			a.Top3.count(slices.ContainsFunc(o.top, func(c match.Candidate) bool { return c.Label == o.Label }))
		}
	}
	return a
}

func threshold(rule match.Rule, outcomes []outcome) Threshold {
	t := Threshold{Rule: rule}
	for _, o := range outcomes {
		chosen := o.decide(rule)
		right, dispatched := chosen == o.Label, chosen != match.None
		t.Right.count(right)
		t.WrongDispatch.count(dispatched && !right)
		if o.Label == match.None {
			t.AbstainRight.count(right)
		}
		if dispatched {
			t.Precision.count(right)
		}
	}
	return t
}

func confusions(outcomes []outcome, skills []Skill) []Confusion {
	counts := map[[2]string]int{}
	for _, o := range outcomes {
		if chosen := o.decide(likeliest); chosen != o.Label {
			counts[pairOf(chosen, o.Label)]++
		}
	}
	related := map[[2]string]bool{}
	for _, skill := range skills {
		for _, other := range skill.Related {
			related[pairOf(skill.Name, other)] = true
		}
	}
	var found []Confusion
	for pair, count := range counts {
		found = append(found, Confusion{Labels: pair, Count: count, Related: related[pair]})
	}
	slices.SortFunc(found, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), slices.Compare(a.Labels[:], b.Labels[:]))
	})
	return found
}

func pairOf(a, b string) [2]string {
	return [2]string{min(a, b), max(a, b)}
}

// String lays the report out for a terminal.
func (r Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d-fold cross-validation on %d model-labelled examples\n\n", r.Folds, r.Overall.Best.Of)
	fmt.Fprintf(&out, "%-8s  %8s  %8s  %6s\n", "language", "examples", "accuracy", "top 3")
	for _, a := range append(slices.Clone(r.Languages), r.Overall) {
		fmt.Fprintf(&out, "%-8s  %8d  %8s  %6s\n", a.Lang, a.Best.Of, a.Best, a.Top3)
	}
	out.WriteString("\nskill >=  odds >=   right  wrong dispatch  right abstention  precision\n")
	for _, t := range r.Thresholds {
		fmt.Fprintf(&out, "%8.2f  %7.0f  %6s  %14s  %16s  %9s\n",
			t.MinSkill, t.MinOdds, t.Right, t.WrongDispatch, t.AbstainRight, t.Precision)
	}
	if len(r.Confusions) > 0 {
		out.WriteString("\nmost confused\n")
	}
	for _, c := range r.Confusions[:min(shownConfusions, len(r.Confusions))] {
		fmt.Fprintf(&out, "%5d  %s / %s", c.Count, c.Labels[0], c.Labels[1])
		if c.Related {
			out.WriteString(" (related)")
		}
		out.WriteString("\n")
	}
	return out.String()
}
