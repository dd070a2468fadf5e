package hooks

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/feature/status"
	"omh/runtime/kit/env"
)

// SlashOMH implements op.HooksHandler.
func (Area) SlashOMH(r *env.Reader, args *op.SlashOMHArgs) (*record.SlashReply, error) {
	if args.Request != "" {
		return suggest(r, args.Request)
	}
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	line, warnings := status.Line(r)
	if checks, err := verdict.Status(r, r.Dir); err != nil {
		warnings = append(warnings, err.Error())
	} else if checks.State != vocab.VerifyStateNone {
		line += fmt.Sprintf("\nChecks: %s (%s)", checks.State, checks.Reason)
	}
	return &record.SlashReply{Text: strings.Join(slices.Concat([]string{line}, warnings, []string{"", picker(chosen)}), "\n")}, nil
}

// suggest names the workflows for a request. Hermes keeps a slash command from the model, so the person must send it again.
func suggest(r *env.Reader, request string) (*record.SlashReply, error) {
	routed, err := router.Decide(r.Home, request, router.Options{})
	if err != nil {
		return nil, err
	}
	if routed.Action == vocab.RouteActionFallback {
		return &record.SlashReply{Text: "No workflow fits that. Send it without `/omh`, or type `/omh` alone to see them all."}, nil
	}
	lines := []string{"Nothing has started. Send the request again, after the workflow that fits:"}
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
	text.WriteString("Say what you need, or type / and a workflow's name.\n")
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
