package hooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/router"
	"omh/runtime/core/settings"
	"omh/runtime/core/turn"
	"omh/runtime/feature/status"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/surface/call"
)

// SlashOMH implements op.HooksHandler.
func (Area) SlashOMH(r *env.Reader, args *op.SlashOMHArgs) (*record.SlashReply, error) {
	request := strings.ToLower(args.Request)
	if meant := codec.DidYouMean(request, subcommands()); meant != "" && request != "help" {
		return nil, fmt.Errorf("/omh has no command %s%s", codec.Quote(args.Request), meant)
	}
	if request != "" && request != "help" {
		return suggest(r, args.Request)
	}
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	line, warnings := status.Line(r)
	verdict, err := turn.Status(r, host())
	if err != nil {
		verdict = err.Error()
	}
	verdict, _, _ = strings.Cut(verdict, "\n")
	lines := []string{line, verdict}
	if open := goal.Unfinished(r); open != nil {
		lines = append(lines, turn.DescribeGoal(open))
	}
	const forms = "Also: `/omh status` for the whole verdict, `/omh accept` for a changed test, `/omh approve`."
	lines = slices.Concat(lines, warnings, []string{forms, "", picker(chosen)})
	return &record.SlashReply{Text: strings.Join(lines, "\n")}, nil
}

// SlashOMHStatus implements op.HooksHandler.
func (Area) SlashOMHStatus(r *env.Reader, _ *op.SlashOMHStatusArgs) (*record.SlashReply, error) {
	text, err := turn.Status(r, host())
	return &record.SlashReply{Text: text}, err
}

// SlashOMHAccept implements op.HooksHandler. Only typing reaches a slash command, so a person has asked.
func (Area) SlashOMHAccept(w *env.Writer, _ *op.SlashOMHAcceptArgs) (*record.SlashReply, error) {
	text, err := turn.Accept(w)
	return &record.SlashReply{Text: text}, err
}

// subcommands lists the words that can follow /omh.
func subcommands() (names []string) {
	for _, spec := range op.All {
		if name, found := strings.CutPrefix(spec.Name, "slash omh "); found {
			names = append(names, name)
		}
	}
	return names
}

// answerLateCommand deals with a command of /omh that was typed while the agent was at work, which a chat platform
// passes on as a message. It returns what to tell the model, or "" for any other message.
//
// A model can send a message too, by starting Hermes. So only the commands that take something away are run.
func (a Area) answerLateCommand(r *env.Reader, message turn.Message) string {
	typed, isCommand := strings.CutPrefix(message.Text, "/omh ")
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(typed)), " ")
	if !isCommand || !slices.Contains(subcommands(), name) {
		return ""
	}
	if name != "revoke" && name != "deny" {
		return fmt.Sprintf("%s `/omh %s` came as a message, so it did nothing. "+
			"Ask the user to type it again once you have replied.", turn.Tag, name)
	}
	arguments, err := json.Marshal(map[string]string{"words": typed})
	var answer []byte
	if err == nil {
		asTyped := *r
		asTyped.Surface = env.Slash
		answer, err = call.Slash(a.Handlers, asTyped, "omh", arguments)
	}
	if err != nil {
		answer = []byte(err.Error())
	}
	return turn.Tag + " omh has answered this command. Tell the user: " + record.Summary.Clean(string(answer))
}

// suggest names the skills for a request. Hermes keeps a slash command from the model, so it must be sent again.
func suggest(r *env.Reader, request string) (*record.SlashReply, error) {
	all, err := router.OpenAll(r, "")
	if err != nil {
		return nil, err
	}
	routed := all.Decide(request, router.Options{})
	if routed.Action == vocab.RouteActionFallback {
		const none = "No skill fits that. Send it without `/omh`, or type `/omh` alone to see them all."
		return &record.SlashReply{Text: none}, nil
	}
	lines := []string{"Nothing has started. Send the request again, after the skill that fits:"}
	for _, candidate := range routed.Recommendations {
		if candidate.Skill == routed.CandidateSkill || candidate.Score >= policy.RouteMediumScore {
			lines = append(lines, fmt.Sprintf("`/%s` %s", candidate.Display, candidate.Description))
		}
	}
	return &record.SlashReply{Text: strings.Join(lines, "\n")}, nil
}

// picker lists the skills that are on, by family, within the 2,000 characters of a Discord message.
func picker(chosen *record.Settings) string {
	var text strings.Builder
	text.WriteString("Say what you need, or type / and a skill's name.\n")
	for _, family := range vocab.CapabilityFamilyValues {
		var names []string
		for _, skill := range settings.EnabledSkills(chosen) {
			if skill.Family == family {
				names = append(names, skill.Display)
			}
		}
		if len(names) > 0 {
			fmt.Fprintf(&text, "\n%s\n%s\n", family.Meaning(), strings.Join(names, " "))
		}
	}
	return text.String()
}
