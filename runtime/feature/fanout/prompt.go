package fanout

import (
	"fmt"
	"strings"

	"omh/generated/record"
)

const closingRules = "Do not commit, push or switch branches: your changes are committed for you. " +
	"Nobody can answer a question."

// A promptText is a prompt that is being written, in Markdown.
type promptText struct{ strings.Builder }

func (p *promptText) paragraph(text string) {
	if text = strings.TrimSpace(text); text != "" {
		fmt.Fprintf(p, "%s\n\n", text)
	}
}

// section writes nothing for an empty text.
func (p *promptText) section(heading, text string) {
	if strings.TrimSpace(text) != "" {
		p.paragraph("# " + heading)
		p.paragraph(text)
	}
}

// list writes nothing for no items.
func (p *promptText) list(introduction string, items []string) {
	if len(items) > 0 {
		p.paragraph(introduction + "\n- " + strings.Join(items, "\n- "))
	}
}

// quoted fences text from a program, with a fence that the text cannot close.
func (p *promptText) quoted(introduction, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.paragraph(introduction + "\n" + fence + "\n" + text + "\n" + fence)
}

// unitPrompt is the prompt for a unit of `omh coding fanout`.
func unitPrompt(goal string, u *record.FanoutUnit) string {
	var p promptText
	p.paragraph("You are doing one part of a larger goal. Others do the rest.")
	p.section("Goal", goal)
	p.section("Your part: "+u.UnitID, u.Title)
	if u.Role != "" {
		p.paragraph("Your role: " + u.Role)
	}
	p.list("Change only these paths. Any other file that you change or leave behind, "+
		"unless git ignores it, fails your part:", u.Boundary.FileScope)
	p.list("This folder already holds the work of:", u.DependsOn)
	p.list("When you finish, these commands are run on a fresh checkout of your work, and each must pass:",
		u.IntegrationChecks)
	p.paragraph(closingRules)
	return p.String()
}
