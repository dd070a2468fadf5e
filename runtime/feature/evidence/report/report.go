// Package report writes goals, runs and their evidence as one page, which needs no other file and runs no script.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/runs"
	"omh/runtime/core/runs/claims"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

//go:embed report.css
var style string

// opening starts every report, and tells one from a file of the user's.
const opening = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="omh">`

// Contents is what a page shows.
type Contents struct {
	Goals []record.GoalCard
	// Runs holds ids, oldest first. EarlierRuns counts those that are left out.
	Runs        []string
	EarlierRuns int
	// GoalOf gives the title of a run's goal, for the runs that have one.
	GoalOf map[string]string
}

// Write writes the page: the goals, and then the runs, the latest first.
func Write(w *env.Writer, path string, contents Contents) (*record.ReportWritten, error) {
	old, err := disk.Head(path, int64(len(opening)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; give --html the name of a file", err)
	}
	if len(old) > 0 && !bytes.HasPrefix(old, []byte(opening)) {
		return nil, fmt.Errorf("%s exists and is not an omh report; choose another name", path)
	}
	var p page
	p.head(w.Stamp())
	p.goals(contents.Goals)
	written := p.runs(&w.Reader, contents)
	written.Path, written.GoalCount = path, len(contents.Goals)
	p.add("</main></html>")
	return written, store.WriteFile(path, p.Bytes(), 0o600)
}

type page struct{ bytes.Buffer }

// add writes a line of markup. Every value goes in as plain text, so none can become markup.
func (p *page) add(markup string, values ...any) {
	for i, value := range values {
		values[i] = html.EscapeString(record.Note.Clean(fmt.Sprint(value)))
	}
	fmt.Fprintf(p, markup+"\n", values...)
}

// fact adds a line to a list of facts, unless it has no value.
func (p *page) fact(name, value string) {
	if value != "" {
		p.add("<dt>%s</dt><dd>%s</dd>", name, value)
	}
}

func (p *page) head(now codec.Time) {
	p.add(opening)
	p.add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	p.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	p.WriteString("<title>omh report</title><style>\n" + style + "</style>\n")
	p.add(`<h1>Work and its evidence</h1><p class="muted">As of %s.</p><main>`, when(now))
}

func (p *page) goals(goals []record.GoalCard) {
	if len(goals) > 0 {
		p.add("<h2>Goals</h2>")
	}
	for _, g := range goals {
		verdict := cmp.Or(string(g.Verdict), "no_verdict")
		p.add(`<article><header><h3>%s</h3><b class="%s">%s</b></header><dl>`, g.Title, verdict, spaced(verdict))
		p.fact("Status", spaced(string(g.Status)))
		p.fact("Criteria met", g.Progress)
		p.fact("Branch", g.Branch)
		p.fact("Next", g.NextAction.Meaning())
		p.fact("Updated", when(g.UpdatedAt))
		p.add(`</dl><p class="muted"><code>%s</code></p></article>`, g.GoalID)
	}
}

func (p *page) runs(r *env.Reader, contents Contents) *record.ReportWritten {
	written, get := &record.ReportWritten{}, runs.NewGetter(r)
	shown := len(contents.Runs)
	p.add(`<h2>Runs</h2><p class="muted">%s of %s on record.</p>`, shown, shown+contents.EarlierRuns)
	if shown == 0 {
		p.add("<article><p>No run is on record yet. <code>omh runtime record</code> makes one.</p></article>")
	}
	for _, id := range slices.Backward(contents.Runs) {
		run, evidence, err := get(id)
		if err != nil {
			written.Errors = append(written.Errors, err.Error())
			p.add(`<article><h3 class="failed">This run cannot be read</h3><p><code>%s</code></p></article>`, id)
			continue
		}
		written.RunCount++
		written.Errors = append(written.Errors, evidence.Warnings...)
		p.run(cmp.Or(contents.GoalOf[id], run.Skill), run, evidence)
	}
	return written
}

func (p *page) run(title string, run *record.Run, evidence claims.Evidence) {
	card := claims.Card(claims.Status(evidence))
	p.add(`<article><header><h3>%s</h3><b class="%s">%s</b></header>`, title, card.Severity, card.Headline)
	p.add(`<p class="muted"><code>%s</code></p><dl>`, run.RunID)
	p.fact("Updated", when(run.UpdatedAt))
	p.fact("Trigger", run.Trigger)
	p.fact("Inputs", run.InputsSummary)
	p.fact("Outputs", run.OutputsSummary)
	p.fact("Checks", run.VerificationSummary)
	if run.ObservationStatus == vocab.RunObservationNotObserved {
		p.fact("Status", fmt.Sprintf("%s (%s)", run.Status, claims.Known(vocab.BasisReported)))
	}
	p.add(`</dl><ol class="steps">`)
	for _, step := range card.Steps {
		state := string(step.State)
		if step.Freshness == vocab.FreshnessStale {
			state = string(step.Freshness)
		}
		p.add(`<li><b>%s</b><b class="%s">%s</b><span class="muted">%s</span></li>`,
			step.Label, state, spaced(state), step.Detail)
	}
	p.add("</ol>")
	if n := len(evidence.Warnings); n > 0 {
		p.add(`<p class="failed">%s line(s) of its records cannot be read.</p>`, n)
	}
	p.journal(evidence.Events)
	p.add("</article>")
}

func (p *page) journal(events []*record.Observation) {
	if len(events) == 0 {
		return
	}
	shown := events[max(0, len(events)-policy.ReportJournalLines):]
	p.add("<details><summary>Journal: %s of %s</summary><ol>", len(shown), len(events))
	for _, o := range shown {
		p.add("<li><time>%s</time> %s</li>", when(o.ObservedAt), claims.Describe(o))
	}
	p.add("</ol></details>")
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }

func when(t codec.Time) string { return t.Time().Format("2 Jan 2006 15:04 UTC") }
