package hooks

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/env"
	"omh/runtime/settings"
	"omh/runtime/status"
	"omh/runtime/verify"
)

// SlashOMH implements op.HooksHandler.
func (Area) SlashOMH(r *env.Reader, _ *op.SlashOMHArgs) (*record.SlashReply, error) {
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	line, warnings := status.Line(r)
	if checks, err := verify.Status(r, r.Dir); err != nil {
		warnings = append(warnings, err.Error())
	} else if checks.State != vocab.VerifyStateNone {
		line += fmt.Sprintf("\nChecks: %s (%s)", checks.State, checks.Reason)
	}
	return &record.SlashReply{Text: strings.Join(slices.Concat([]string{line}, warnings, []string{"", picker(chosen)}), "\n")}, nil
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
