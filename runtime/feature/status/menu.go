package status

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/view"
)

func tableRow(left, right string) record.MenuRow {
	return record.MenuRow{Kind: vocab.MenuRowKindTableRow, Left: left, Right: right}
}

func menu(m *record.MenubarStatus) record.MenuDisplay {
	display := record.MenuDisplay{
		MenuTitle: "omh", MenuBarTitle: "omh", Headline: "omh plugin " + m.Settings.OMHConnection.Value,
		SummaryLine: "sessions not observed",
		MenuCards:   []record.MenuCard{sessionsCard(m.HermesSessions), modelsCard(m), footerCard(m)},
	}
	if sessions := m.HermesSessions; sessions.Observed {
		display.MenuBarTitle = fmt.Sprint("omh ", sessions.Live)
		display.SummaryLine = fmt.Sprintf("%d of %d sessions live", sessions.Live, sessions.Total)
	}
	return display
}

func sessionsCard(s record.HermesSessions) record.MenuCard {
	card := record.MenuCard{Title: "Sessions", Columns: []string{"Hermes session", "Count"}, Footer: s.Reason.Meaning()}
	if !s.Observed {
		card.Rows = []record.MenuRow{tableRow("sessions", "not observed")}
		return card
	}
	card.Rows = []record.MenuRow{tableRow("live", strconv.Itoa(s.Live)), tableRow("total", strconv.Itoa(s.Total))}
	if s.Stale > 0 {
		card.Rows = append(card.Rows, tableRow("open, idle", strconv.Itoa(s.Stale)))
	}
	return card
}

// modelsCard leaves out the auxiliary tasks that inherit their model, of which Hermes lists a dozen.
func modelsCard(m *record.MenubarStatus) record.MenuCard {
	settings := m.ModelSettings
	card := record.MenuCard{Title: "Models", Columns: []string{"Alias", "Model"}, Footer: settings.Reason.Meaning()}
	if current := m.HermesSessions.CurrentModel; current != "" {
		card.Rows = append(card.Rows, tableRow("current", current))
	}
	if !settings.Observed {
		return card
	}
	card.Rows = append(card.Rows,
		tableRow("main", cmp.Or(settings.Aliases[0].Model, "not set")),
		tableRow("delegation", cmp.Or(settings.Delegation.Model, "inherit")))
	for _, task := range settings.Aliases[1:] {
		if task.Model != "" {
			card.Rows = append(card.Rows, tableRow(task.Alias, task.Model))
		}
	}
	return card
}

func footerCard(m *record.MenubarStatus) record.MenuCard {
	coding := record.MenuRow{Label: "coding", Value: executorLabel(m.Settings.CodingHandoff.Value)}
	if len(m.ExternalCodingExecutors) > 0 {
		latest := m.ExternalCodingExecutors[0]
		coding.Value = latest.Name
		coding.Detail = latest.StatusLabel
	}
	card := record.MenuCard{Rows: []record.MenuRow{coding}}
	if found := m.HermesProcesses; found.Observed {
		card.Rows = append(card.Rows, record.MenuRow{
			Label: "Hermes processes", Value: strconv.Itoa(found.ProcessCount),
			Detail: fmt.Sprint("agents: ", found.AgentCount),
		})
	}
	return card
}

// pairs returns each row of a card as a name and a value.
func pairs(card record.MenuCard) (rows [][]string) {
	for _, row := range card.Rows {
		value := row.Right + row.Value
		if row.Detail != "" {
			value += " (" + row.Detail + ")"
		}
		rows = append(rows, []string{row.Left + row.Label, value})
	}
	if card.Footer != "" {
		rows = append(rows, []string{"note", card.Footer})
	}
	return rows
}

func plainMenu(m *record.MenubarStatus) string {
	lines := []string{m.Display.Headline + ", " + m.Display.SummaryLine}
	for _, card := range m.Display.MenuCards {
		table := view.Screen{}.List(pairs(card))
		lines = append(lines, "", cmp.Or(card.Title, "Status"), strings.TrimRight(table, "\n"))
	}
	return text(append(lines, m.Warnings...))
}

// xbarMenu prints the menu in the format of xbar and SwiftBar.
func xbarMenu(m *record.MenubarStatus) string {
	const separator = "---"
	lines := []string{xbarItem(m.Display.MenuBarTitle), separator, xbarItem(m.Display.Headline)}
	for _, warning := range m.Warnings {
		lines = append(lines, xbarItem(warning))
	}
	for _, card := range m.Display.MenuCards {
		lines = append(lines, separator)
		if card.Title != "" {
			lines = append(lines, xbarItem(card.Title))
		}
		for _, row := range pairs(card) {
			lines = append(lines, xbarItem(row[0]+": "+row[1]))
		}
	}
	return text(lines)
}

// xbarItem keeps text as text. What follows a | can name a command to run, leading dashes open a submenu,
// and :words: become pictures. xbar shows an error for a parameter that it does not know, so
// only SwiftBar, which sets a variable for its scripts, gets its own.
func xbarItem(label string) string {
	label = strings.ReplaceAll(codec.OneLine(label), "|", "¦")
	item := strings.TrimLeft(label, "- ") + " | emojize=false"
	if os.Getenv("SWIFTBAR") != "" {
		item += " symbolize=false"
	}
	return item
}
