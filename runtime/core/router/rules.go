package router

import (
	"slices"
	"strings"
	"unicode"

	"omh/generated/catalog"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/match"
)

// hermesOwnSkill is the skill that Hermes bundles about itself.
const hermesOwnSkill = "hermes-agent"

// A ruling is a skill that a rule chose in place of the model.
type ruling struct {
	skill  *record.Skill // HomeSkill for no workflow
	reason string
	cue    string
}

// applyRules returns what outranks the model for a message, or nil: first a route that a person approved, then a task
// card, then an opening that decides, then Hermes' own skill for its setup. No rule outranks the user's settings.
func (r *Router) applyRules(text string, called call) *ruling {
	if r.settings.Routing == vocab.RoutingModeExplicit {
		return nil
	}
	var all []ruling
	if learned := r.closest(text, called); learned != nil {
		reason := "The message is like one whose route was approved as " + learned.CandidateID + "."
		all = append(all, ruling{r.Skill(learned.Workflow), reason, learned.CandidateID})
	}
	if card := taskCard(called.request); card != nil {
		all = append(all, ruling{skills.Lookup(card.Rail), "The task is " + card.TaskType + ".", card.TaskType})
	}
	if skill := skillOfOpening(called.request); skill != nil {
		all = append(all, ruling{skill, "The request opens with words that ask for " + skill.Name + ".", "opening"})
	}
	if isHermesSetup(called.request) {
		own := r.library.Installed(hermesOwnSkill)
		all = append(all, ruling{own, "The request is about setting up Hermes.", "hermes"})
	}
	for _, ruled := range all {
		if ruled.skill != nil && (ruled.skill.Name == HomeSkill || r.On(ruled.skill)) {
			return &ruled
		}
	}
	return nil
}

// A wordLine is the normalised words at the start of a request, each between spaces.
type wordLine string

// wordLineOf leaves out what the request quotes or refuses.
func wordLineOf(request string) wordLine {
	message := match.SplitMessage(Opening(request))
	return wordLine(" " + strings.Join(wordsOf(message.Context+" "+message.Request), " ") + " ")
}

// wordsOf splits text at all but letters, digits and the marks inside a name. It also splits where Latin letters meet
// those of a script that uses no spaces.
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r) {
			r = ' '
		}
		if (r > unicode.MaxLatin1) != (previous > unicode.MaxLatin1) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	var words []string
	for word := range strings.FieldsSeq(spaced.String()) {
		if word = strings.Trim(word, "-_."); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// hasAny reports whether the line holds one of some phrases as whole words. In a script without spaces, a phrase may
// stand inside a longer run.
func (l wordLine) hasAny(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		if phrase[0] <= unicode.MaxASCII {
			phrase = " " + phrase
		}
		if phrase[len(phrase)-1] <= unicode.MaxASCII {
			phrase += " "
		}
		return strings.Contains(string(l), phrase)
	})
}

// skillOfOpening recognises "have codex add a flag", but not "I have codex installed". A question may only look like
// such an order: "remember that bug we had?"
func skillOfOpening(request string) *record.Skill {
	order, courteous := cutLeads(Opening(request), policy.CourtesyLeads)
	if !courteous && strings.HasSuffix(strings.TrimSpace(order), "?") {
		return nil
	}
	for _, opening := range policy.RequestOpenings {
		if _, found := cutLeads(order, opening.Phrases); found {
			return skills.Lookup(opening.Skill)
		}
	}
	return nil
}

func isHermesSetup(request string) bool {
	line := wordLineOf(request)
	return line.hasAny(policy.HermesSetupPhrases) && !line.hasAny([]string{"omh", "oh-my-hermes", "oh my hermes"})
}

// maintenance recognises a message that is only an omh command, as "omh doctor" or "please update omh" is.
func maintenance(text string) (kind *record.TaskKind, command string) {
	words := strings.Fields(strings.ToLower(strings.Trim(text, "`$/.! ")))
	words = slices.DeleteFunc(words, func(word string) bool { return word == "please" || word == "run" })
	at := slices.Index(words, "omh")
	if len(words) != 2 || at < 0 {
		return nil, ""
	}
	command = words[1-at]
	for i := range catalog.TaskKinds {
		if slices.Contains(catalog.TaskKinds[i].Commands, command) {
			return &catalog.TaskKinds[i], command
		}
	}
	return nil, ""
}

// taskCard returns the card of the task that a request opens with, or nil.
func taskCard(request string) *record.TaskCard {
	if kind, command := maintenance(match.Normalize(Opening(request))); kind != nil {
		card := &record.TaskCard{TaskOutline: kind.TaskOutline}
		card.NextAction += "_" + command
		return card
	}
	line := wordLineOf(request)
	for _, kind := range catalog.TaskKinds {
		hasVerb := len(kind.Verbs) == 0 || line.hasAny(kind.Verbs)
		if hasVerb && line.hasAny(kind.Subjects) && line.hasAny(kind.Phrases) {
			return &record.TaskCard{TaskOutline: kind.TaskOutline}
		}
	}
	return nil
}
