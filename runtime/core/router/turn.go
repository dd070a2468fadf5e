package router

import (
	"fmt"

	"omh/generated/vocab"
	"omh/runtime/core/skills"
	"omh/runtime/kit/env"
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

// HintTurn names the one skill that is likely to fit a turn and to help, if there is one.
func HintTurn(r *env.Reader, turn Turn) (Hint, error) {
	routed, err := Decide(r.Home, turn.Message, Options{})
	if err != nil || routed.Explicit || routed.Action != vocab.RouteActionDispatch {
		return Hint{}, err
	}
	skill := skills.Lookup(routed.SelectedSkill)
	switch {
	case skill.Display == turn.Hinted:
		return Hint{}, nil
	case skill.Name == HomeSkill:
		const picker = "[omh] The user may be asking what is on offer. Tell them that typing /omh lists every " +
			"workflow; the skill %s says how to choose one."
		return Hint{Skill: skill.Display, Text: fmt.Sprintf(picker, skill.Display)}, nil
	}
	return Hint{Skill: skill.Display, Text: HintText(routed, 1)}, nil
}
