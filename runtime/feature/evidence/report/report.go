// Package report writes runs and their evidence as one page, which needs no other file and runs no script.
package report

import (
	"bytes"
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

// Write writes the page for some runs, the latest first.
func Write(w *env.Writer, path string, ids []string, earlier int) (*record.ReportWritten, error) {
	if old, err := disk.Head(path, int64(len(opening))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; give --html the name of a file", err)
	} else if len(old) > 0 && !bytes.HasPrefix(old, []byte(opening)) {
		return nil, fmt.Errorf("%s exists and is not an omh report; choose another name", path)
	}
	written, get := &record.ReportWritten{Path: path}, runs.NewGetter(&w.Reader)
	var p page
	p.head(w.Stamp(), len(ids), earlier)
	for _, id := range slices.Backward(ids) {
		run, evidence, err := get(id)
		if err != nil {
			written.Errors = append(written.Errors, err.Error())
			p.add(`<article><h2 class="failed">This run cannot be read</h2><p><code>%s</code></p></article>`, id)
			continue
		}
		written.RunCount++
		written.Errors = append(written.Errors, evidence.Warnings...)
		p.run(run, evidence)
	}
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

func (p *page) head(now codec.Time, shown, earlier int) {
	p.add(opening)
	p.add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	p.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	p.WriteString("<title>omh runs</title><style>\n" + style + "</style>\n")
	p.add(`<h1>Runs and their evidence</h1><p class="muted">%s of %s on record, as of %s.</p>`, shown, shown+earlier, when(now))
	p.add("<main>")
	if shown == 0 {
		p.add("<article><p>No run is on record yet. <code>omh runtime record</code> makes one.</p></article>")
	}
}

func (p *page) run(run *record.Run, evidence claims.Evidence) {
	card := claims.Card(claims.Status(evidence))
	p.add(`<article><header><h2>%s</h2><b class="%s">%s</b></header>`, run.Skill, card.Severity, card.Headline)
	p.add(`<p class="muted"><code>%s</code></p><dl><dt>Updated</dt><dd>%s</dd>`, run.RunID, when(run.UpdatedAt))
	facts := [][2]string{{"Trigger", run.Trigger}, {"Inputs", run.InputsSummary}, {"Outputs", run.OutputsSummary}, {"Checks", run.VerificationSummary}}
	if run.ObservationStatus == vocab.RunObservationNotObserved {
		facts = append(facts, [2]string{"Status", fmt.Sprintf("%s (%s)", run.Status, claims.Known(vocab.BasisReported))})
	}
	for _, fact := range facts {
		if fact[1] != "" {
			p.add("<dt>%s</dt><dd>%s</dd>", fact[0], fact[1])
		}
	}
	p.add(`</dl><ol class="steps">`)
	for _, step := range card.Steps {
		state := string(step.State)
		if step.Freshness == vocab.FreshnessStale {
			state = string(step.Freshness)
		}
		p.add(`<li><b>%s</b><b class="%s">%s</b><span class="muted">%s</span></li>`, step.Label, state, strings.ReplaceAll(state, "_", " "), step.Detail)
	}
	p.add("</ol>")
	if n := len(evidence.Warnings); n > 0 {
		p.add(`<p class="failed">%s line(s) of its records cannot be read.</p>`, n)
	}
	if n := len(evidence.Events); n > 0 {
		p.add("<details><summary>Journal: %s of %s</summary><ol>", min(n, policy.ReportJournalLines), n)
		for _, o := range evidence.Events[max(0, n-policy.ReportJournalLines):] {
			p.add("<li><time>%s</time> %s</li>", when(o.ObservedAt), claims.Describe(o))
		}
		p.add("</ol></details>")
	}
	p.add("</article>")
}

func when(t codec.Time) string { return t.Time().Format("2 Jan 2006 15:04 UTC") }
