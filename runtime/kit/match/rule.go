package match

// A Rule says when a skill is likely enough to start unasked. Cross-validation and the router share it.
type Rule struct {
	MinSkill float64 // the least probability of the skill
	MinOdds  float64 // how many times likelier than no workflow it must be
}

// Holds reports whether a skill of that probability may start, given the probability of no workflow.
func (r Rule) Holds(skill, none float64) bool {
	return skill >= r.MinSkill && skill > r.MinOdds*none
}
