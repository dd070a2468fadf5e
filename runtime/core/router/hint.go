package router

import (
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
)

// A Turn is one message of a chat, with what is known of the chat.
type Turn struct {
	Message  string
	Later    bool     // the user has written before in this chat
	Platform string   // such as cli or telegram; Hermes can switch skills off for one platform
	Hinted   string   // the skill of the chat's latest hint, which is not named again
	Tools    []string // the tools and toolsets that the model has; nil when they are not known
}

// A Hint is what to add to a turn. The zero value is silence.
type Hint struct {
	Skill string // the installed name
	Text  string
}

// HintTurn names the one skill that is likely to fit a turn and to help, if there is one. A host keeps the hint and
// sends it with every later turn, so the bar is higher than for a dispatch.
func HintTurn(reader *env.Reader, turn Turn) (Hint, error) {
	r, err := openAll(reader, turn.Platform, turn.Tools)
	if err != nil {
		return Hint{}, err
	}
	return r.Hint(turn), nil
}

// Hint is HintTurn for a router that is open.
func (r *Router) Hint(turn Turn) Hint {
	called := r.readCall(turn.Message)
	if called.inSentence && r.On(called.skill) && called.skill.Display != turn.Hinted {
		return Hint{Skill: called.skill.Display, Text: CalledText(called.skill)}
	}
	chosenByUser := called.skill != nil || called.refusal != "" || called.unknownSkill
	if chosenByUser || r.settings.Routing == vocab.RoutingModeExplicit {
		return Hint{}
	}
	var skill *record.Skill
	if ruled := r.applyRules(turn.Message, called); ruled == nil {
		skill = r.likelySkill(turn, called)
	} else if ruled.skill.Name != HomeSkill {
		skill = ruled.skill
	}
	if skill == nil || skill.Display == turn.Hinted {
		return Hint{}
	}
	return Hint{Skill: skill.Display, Text: FitText(skill)}
}

// likelySkill returns the skill that the ranking is sure enough of, or nil.
func (r *Router) likelySkill(turn Turn, called call) *record.Skill {
	ranking := r.rankOurs(called.request)
	others := r.library.Rank(called.request, ranking, 1, false)
	if percent(totalOf(others)) >= policy.HintOtherScore {
		// When several of them fit alike, none is named, and none of ours takes their place.
		if percent(others[0].Probability) >= policy.HintFitScore && ranking.Words > 1 {
			return others[0].Skill
		}
		return nil
	}
	if !isWorthAHint(ranking, turn.Later) {
		return nil
	}
	for _, candidate := range ranking.Candidates[:min(choices, len(ranking.Candidates))] {
		skill := skills.Lookup(candidate.Label)
		if skill == nil || skill == called.subject || !r.On(skill) || len(ranking.Cues(candidate)) == 0 {
			continue
		}
		if percent(chanceToFit(skill, ranking)) >= policy.HintFitScore {
			return skill
		}
	}
	return nil
}

// isWorthAHint tells a task from a small order or a reply. Later in a chat most turns continue what came before, so
// they must look more like a task, and say enough to stand alone.
func isWorthAHint(ranking match.Ranking, later bool) bool {
	if later {
		return percent(ranking.Task) >= policy.HintLaterTaskScore && ranking.Words >= policy.HintLaterWords
	}
	return percent(ranking.Task) >= policy.HintFirstTaskScore && ranking.Words > 1
}

// chanceToFit is the probability that a skill is meant, or a narrower one whose work it can also do.
func chanceToFit(skill *record.Skill, ranking match.Ranking) (chance float64) {
	var narrower []string
	if row := policy.WideSkillsRow(skill.Name); row != nil {
		narrower = row.Covers
	}
	for _, candidate := range ranking.Candidates {
		if candidate.Label == skill.Name || slices.Contains(narrower, candidate.Label) {
			chance += candidate.Probability
		}
	}
	return chance
}

func percent(probability float64) int { return int(100 * probability) }

// CalledText tells a model that the user asked for a skill by name.
func CalledText(skill *record.Skill) string {
	const text = "[omh] The user called the skill %s. Load it with skill_view unless it is loaded already."
	return fmt.Sprintf(text, skill.Display)
}

// FitText tells a model that a skill may fit. It is made of the catalog's words and the skill's name alone, so neither
// a message nor another author's file can speak through it.
func FitText(skill *record.Skill) string {
	const fits = "[omh] This request may fit the skill %s. " +
		"If it does, load it with skill_view first; if not, ignore this."
	switch {
	case skill.Name == HomeSkill:
		return "[omh] The user may be asking what is on offer. Tell them that typing /omh lists every workflow; " +
			"the skill " + skill.Display + " says how to choose one."
	case skills.IsOther(skill):
		return fmt.Sprintf(fits, skill.Display)
	}
	return fmt.Sprintf(fits, skill.Display+" ("+skill.Description+")")
}
