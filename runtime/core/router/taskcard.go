package router

import (
	"slices"
	"strings"

	"omh/generated/catalog"
	"omh/generated/record"
	"omh/runtime/kit/match"
)

// maintenance recognises a message that is only an omh command, as "omh doctor" or "please update omh" is.
func maintenance(text string) (kind *record.TaskKind, command string) {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(strings.Trim(text, "`$/.! "))), func(word string) bool {
		return word == "please" || word == "run"
	})
	at := slices.Index(words, "omh")
	if len(words) != 2 || at < 0 {
		return nil, ""
	}
	for i := range catalog.TaskKinds {
		if slices.Contains(catalog.TaskKinds[i].Commands, words[1-at]) {
			return &catalog.TaskKinds[i], words[1-at]
		}
	}
	return nil, ""
}

// taskCard returns the card of the task that a request opens with, or nil.
func taskCard(request string) *record.TaskCard {
	text := match.Normalize(Opening(request))
	if kind, command := maintenance(text); kind != nil {
		card := &record.TaskCard{TaskOutline: kind.TaskOutline}
		card.NextAction += "_" + command
		return card
	}
	said := func(phrase string) bool { return strings.Contains(text, phrase) }
	for _, kind := range catalog.TaskKinds {
		if slices.ContainsFunc(kind.Subjects, said) && slices.ContainsFunc(kind.Phrases, said) {
			return &record.TaskCard{TaskOutline: kind.TaskOutline}
		}
	}
	return nil
}
