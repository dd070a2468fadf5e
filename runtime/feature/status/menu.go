package status

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/view"
)

func tableRow(left, right string) record.MenuRow {
	return record.MenuRow{Kind: "table_row", Left: left, Right: right}
}

func menu(m *record.MenubarStatus) record.MenuDisplay {
	d := record.MenuDisplay{
		MenuTitle: "omh", MenuBarTitle: "omh", Headline: "omh plugin " + m.Settings.OMHConnection.Value, SummaryLine: "sessions not observed",
		MenuCards: []record.MenuCard{sessionsCard(m.HermesSessions), modelsCard(m), footerCard(m)},
	}
	if s := m.HermesSessions; s.Observed {
		d.MenuBarTitle, d.SummaryLine = fmt.Sprint("omh ", s.Live), fmt.Sprintf("%d of %d sessions live", s.Live, s.Total)
	}
	return d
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
	card.Rows = append(card.Rows, tableRow("main", cmp.Or(settings.Aliases[0].Model, "not set")), tableRow("delegation", cmp.Or(settings.Delegation.Model, "inherit")))
	for _, task := range settings.Aliases[1:] {
		if task.Model != "" {
			card.Rows = append(card.Rows, tableRow(task.Alias, task.Model))
		}
	}
	return card
}

func footerCard(m *record.MenubarStatus) (card record.MenuCard) {
	chosen := m.Settings.CodingHandoff.Value
	coding := record.MenuRow{Label: "coding", Value: either(chosen == string(vocab.ExecutorChoose), "not selected", chosen)}
	if len(m.ExternalCodingExecutors) > 0 {
		coding.Value, coding.Detail = m.ExternalCodingExecutors[0].Name, m.ExternalCodingExecutors[0].StatusLabel
	}
	card.Rows = []record.MenuRow{coding}
	if p := m.HermesProcesses; p.Observed {
		card.Rows = append(card.Rows, record.MenuRow{Label: "Hermes processes", Value: strconv.Itoa(p.ProcessCount), Detail: fmt.Sprint("agents: ", p.AgentCount)})
	}
	return card
}

// cells returns each row of a card as a name and a value.
func cells(card record.MenuCard) (rows [][]string) {
	for _, row := range card.Rows {
		rows = append(rows, []string{row.Left + row.Label, row.Right + row.Value + either(row.Detail == "", "", " ("+row.Detail+")")})
	}
	if card.Footer != "" {
		rows = append(rows, []string{"note", card.Footer})
	}
	return rows
}

func plainMenu(m *record.MenubarStatus) string {
	lines := []string{m.Display.Headline + ", " + m.Display.SummaryLine}
	for _, card := range m.Display.MenuCards {
		lines = append(lines, "", cmp.Or(card.Title, "Status"), strings.TrimRight(view.Screen{}.List(cells(card)), "\n"))
	}
	return text(append(lines, m.Warnings...))
}

// xbar prints the menu in the format of xbar and SwiftBar. There, what follows a | can
// name a command to run, and leading dashes open a submenu, so no value may hold either, or a line break.
func xbar(m *record.MenubarStatus) string {
	item := func(s string) string {
		return strings.TrimLeft(strings.ReplaceAll(codec.OneLine(s), "|", "¦"), "- ") + " | emojize=false symbolize=false"
	}
	lines := []string{item(m.Display.MenuBarTitle), "---", item(m.Display.Headline)}
	for _, warning := range m.Warnings {
		lines = append(lines, item(warning))
	}
	for _, card := range m.Display.MenuCards {
		if lines = append(lines, "---"); card.Title != "" {
			lines = append(lines, item(card.Title))
		}
		for _, row := range cells(card) {
			lines = append(lines, item(row[0]+": "+row[1]))
		}
	}
	return text(lines)
}
