// Package retention decides which runs, chat sessions and generated files have outlived their use, and
// removes them when asked. Whatever it cannot be sure of, it keeps.
package retention

import (
	"fmt"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// An item is something that could be removed. Its Reason is empty until something keeps it.
type item struct {
	record.RetentionItem
	names []string // a reference holds one of these
	own   []string // files and folders, besides its own, whose references to it do not keep it
	why   string   // for removing it
	// holder must be removed first, and keeps this item for as long as it stays itself.
	holder *item
	// currentRun is the run that a chat session points at.
	currentRun string
	remove     func(*env.Writer) error
}

// A Plan is the verdict on every item.
type Plan struct {
	*env.Reader
	days   int
	kinds  []vocab.RetentionKind
	items  []*item
	errors []string
}

// Survey judges every artifact, and every chat session, run and working tree if asked, and changes nothing.
func Survey(r *env.Reader, days int, kinds []Kind, withRuns bool) *Plan {
	p := &Plan{Reader: r, days: days}
	if withRuns {
		p.addRuns(p.addSessions())
		p.addTrees()
	}
	var sources []string
	for _, kind := range kinds {
		sources = append(sources, p.addArtifacts(kind)...)
	}
	p.keepReferenced(sources)
	for _, it := range p.items {
		if it.Reason == "" && it.holder != nil && it.holder.Reason != "" {
			it.Reason = it.holder.Path + " refers to it"
		}
	}
	return p
}

func (p *Plan) noteError(err error) {
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
}

// tooYoung says why something last touched then is kept, or "" if its window has closed.
func (p *Plan) tooYoung(touched time.Time) string {
	switch {
	case touched.IsZero():
		return "its age is unknown"
	case p.Now.Before(touched.AddDate(0, 0, p.days)):
		return fmt.Sprintf("it is not yet %d days old", p.days)
	}
	return ""
}

// Report lists at most limit items of each sort, or all when it is 0.
func (p *Plan) Report(limit int) *record.RetentionReport {
	report := &record.RetentionReport{
		DryRun: true, EvaluatedAt: p.Stamp(), RetentionDays: p.days, Kinds: p.kinds, Errors: slices.Clone(p.errors),
	}
	for _, it := range p.items {
		row := it.RetentionItem
		list, count := &report.Retained, &report.RetainedCount
		if it.Reason == "" {
			row.Reason = fmt.Sprintf("%s, it is over %d days old, and nothing refers to it", it.why, p.days)
			list, count = &report.Eligible, &report.EligibleCount
		}
		*count++
		if limit == 0 || *count <= limit {
			*list = append(*list, row)
		}
	}
	if report.EligibleCount > 0 {
		report.NextAction = "`omh gc --apply` removes what is past the retention_days setting"
	}
	return report
}

// Apply removes what nothing keeps. One that cannot be removed is named, and stops no other.
func (p *Plan) Apply(w *env.Writer) *record.RetentionReport {
	report := p.Report(0)
	report.DryRun, report.NextAction = false, ""
	for _, it := range p.items {
		if it.Reason != "" {
			continue
		}
		if err := it.remove(w); err != nil {
			report.Errors = append(report.Errors, fmt.Sprintf("%s was not removed: %v", it.ID, err))
		} else {
			report.RemovedCount++
		}
	}
	return report
}
