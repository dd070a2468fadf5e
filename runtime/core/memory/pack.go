package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

// A packer puts memories into a pack while they fit. It counts those that are left out, and names the first few.
type packer struct {
	*Library
	pack *record.RecallPack
	args *op.MemoryRecallArgs
	now  time.Time

	room     int // in bytes or characters, as the arguments count
	tried    int
	stale    int
	included []*note
}

func (l *Library) fill(pack *record.RecallPack, hits []*hit, args *op.MemoryRecallArgs, now time.Time) error {
	room := *cmp.Or(args.MaxBytes, args.MaxChars, new(math.MaxInt))
	p := &packer{Library: l, pack: pack, args: args, now: now, room: room}
	for _, h := range hits {
		if err := p.consider(h); err != nil {
			return err
		}
	}
	if p.stale > 0 {
		p.warn("%d left out as stale: --include-stale shows them, and `omh memory approve <id>` confirms one.", p.stale)
	}
	return p.markConflicts()
}

func (p *packer) warn(format string, args ...any) {
	p.pack.FreshnessWarnings = append(p.pack.FreshnessWarnings, record.Summary.Clean(fmt.Sprintf(format, args...)))
}

func (p *packer) consider(h *hit) error {
	reason := h.outOfDate(p.now)
	if reason == vocab.MemoryOmissionStale && p.args.IncludeStale || p.args.IncludeArchived {
		reason = ""
	}
	if reason == "" && p.tried == p.args.Limit {
		reason = vocab.MemoryOmissionOverLimit
	}
	if reason != "" {
		return p.omit(h, reason)
	}
	p.tried++
	m, err := p.read(&h.row)
	if err != nil {
		return err
	}
	item, size := p.fit(m, h.score)
	if size > p.room {
		return p.omit(h, vocab.MemoryOmissionOverBudget)
	}
	p.room -= size
	p.included = append(p.included, m)
	p.pack.IncludedRecords = append(p.pack.IncludedRecords, item)
	p.pack.RecordCount++
	p.pack.Truncated = p.pack.Truncated || item.ContentOmitted
	if why := h.outOfDate(p.now); why != "" {
		p.warn("%s is %s.", item.RecordID, why)
	}
	if len(item.MissingFiles) > 0 {
		p.warn("%s is about a file that is gone: %s.", item.RecordID, codec.Join(item.MissingFiles))
	}
	return nil
}

func (p *packer) omit(h *hit, reason vocab.MemoryOmission) error {
	p.pack.OmittedCount++
	switch reason {
	case vocab.MemoryOmissionStale:
		p.stale++
	case vocab.MemoryOmissionOverLimit, vocab.MemoryOmissionOverBudget:
		p.pack.Truncated = true
	case vocab.MemoryOmissionExpired:
	}
	if p.pack.OmittedCount > policy.RecallRecords {
		return nil
	}
	m, err := p.read(&h.row)
	if err != nil {
		return err
	}
	p.pack.ExcludedRecords = append(p.pack.ExcludedRecords, record.OmittedMemory{RecordID: shownID(m), Reason: reason})
	return nil
}

// fit returns a memory as a pack holds it, and its size. It leaves out the content if there is no room for that.
func (p *packer) fit(m *note, score float64) (record.RecalledMemory, int) {
	item := record.RecalledMemory{
		RecordID: shownID(m), MemoryText: m.MemoryText, ApprovedAt: m.ApprovedAt,
		MissingFiles: p.missingFiles(m), Score: int(math.Round(100 * score)),
	}
	if m.Status != vocab.MemoryStateApproved && m.Review != nil {
		item.Status, item.Reason = m.Status, m.Review.Reason
	}
	size := func() int {
		if p.args.MaxBytes == nil {
			return utf8.RuneCountInString(item.Summary + item.Content)
		}
		data, _ := codec.Encode(&item) // its parts were decoded a moment ago
		return len(data)
	}
	if item.Content != "" && size() > p.room {
		item.Content = ""
		item.ContentOmitted = true
	}
	return item, size()
}

// markConflicts says which of the included memories another approved one contradicts.
func (p *packer) markConflicts() error {
	// A long listing is not compared with itself. The conflicts that were found at approval are still shown.
	var compared []*note
	if len(p.included) <= policy.RecallRecords {
		compared = p.included
	}
	opponents, err := p.opponents(p.included, compared, p.now)
	for i, m := range p.included {
		for _, other := range opponents[m] {
			item := &p.pack.IncludedRecords[i]
			item.ConflictsWith = append(item.ConflictsWith, other.RecordID)
			if isNewer(other, m) {
				p.warn("%s is in conflict with the newer %s: %s", m.RecordID, other.RecordID, other.Summary)
			} else if !isNewer(m, other) || !slices.Contains(p.included, other) {
				p.warn("%s is in conflict with %s: %s", m.RecordID, other.RecordID, other.Summary)
			}
		}
	}
	return err
}

// Lines returns a pack as the lines of an executor's prompt.
func Lines(pack *record.RecallPack) (lines []string) {
	for _, m := range pack.IncludedRecords {
		line := fmt.Sprintf("Project memory (%s): %s", m.RecordType, strings.TrimSpace(m.Summary+" "+m.Content))
		if len(m.ConflictsWith) > 0 {
			line += " [Approved " + day(m.ApprovedAt) + ". In conflict with another memory; ask which holds.]"
		}
		lines = append(lines, line+goneRemark(m.MissingFiles))
	}
	if pack.OmittedCount > 0 || pack.Truncated {
		lines = append(lines,
			"More project memory is relevant, but is stale or did not fit; `omh memory recall <topic>` lists it.")
	}
	return lines
}

func day(t codec.Time) string { return t.Time().Format(time.DateOnly) }

func goneRemark(files []string) string {
	if len(files) == 0 {
		return ""
	}
	return " [" + files[0] + " is gone, so this may be out of date.]"
}
