package learning

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/retention"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/store"
)

// LearningProposal implements op.LearningHandler.
func (Area) LearningProposal(w *env.Writer, args *op.LearningProposalArgs) (*record.SkillProposal, error) {
	candidateID, err := meant(w.Home, args.CandidateID, "approved", isApproved)
	if err != nil {
		return nil, err
	}
	c, err := registry.ImprovementCandidates.Get(w.Home, candidateID)
	if err != nil {
		return nil, err
	}
	if !isApproved(c) && !args.DryRun {
		return nil, fmt.Errorf(
			"%s is %s; approve it first with `omh learning review-candidate %[1]s --decision approve`",
			c.CandidateID, c.Status)
	}
	trace, err := registry.LearningTraces.GetOrDefault(w.Home, c.TraceID)
	if err != nil {
		return nil, err
	}
	name := skillName(c)
	text := skillText(&w.Reader, name, c, trace.FeedbackSummary)
	id, created, err := draftID(&w.Reader, name, text)
	if err != nil {
		return nil, err
	}
	draft := record.SkillDraft{
		DraftID: id, CandidateID: c.CandidateID, ProposedSkillName: name, CreatedAt: codec.At(created),
		Path: filepath.Join(draftsDir(w.Home), id+".md"),
	}
	result := &record.SkillProposal{
		Written: !args.DryRun, Draft: draft, Markdown: text,
		NextAction: "finish the draft, then copy it to " + filepath.Join(w.HermesHome, "skills", name, "SKILL.md"),
	}
	if args.DryRun || disk.Taken(draft.Path) {
		return result, nil
	}
	return result, store.WriteFile(draft.Path, []byte(text), 0o600)
}

// draftID returns the id of an earlier draft of the same text, which someone may be finishing, or a new id.
func draftID(r *env.Reader, name, text string) (id string, created time.Time, err error) {
	drafts, err := Drafts(r)
	ending := "-" + shortDigest(text) + "-" + name
	for _, draft := range drafts {
		if strings.HasSuffix(draft.ID, ending) {
			return draft.ID, draft.Created, nil
		}
	}
	return r.Now.UTC().Format(stampLayout) + ending, r.Now, err
}

// A draft's file is named <time>-<short digest of its text>-<skill>.md, which is all that gc needs to know of it.
const stampLayout = "20060102T150405Z"

func draftsDir(home store.Reader) string { return filepath.Join(home.Root, "learning", "skill-drafts") }

func shortDigest(text string) string { return codec.Digest(text)[:8] }

// Drafts lists the skill drafts for gc. Those of one skill are revisions of one another.
func Drafts(r *env.Reader) (all []retention.Artifact, err error) {
	entries, err := os.ReadDir(draftsDir(r.Home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		id, isDraft := strings.CutSuffix(entry.Name(), ".md")
		parts := strings.SplitN(id, "-", 3)
		created, err := time.Parse(stampLayout, parts[0])
		if !isDraft || len(parts) < 3 || err != nil || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(draftsDir(r.Home), entry.Name())
		a := retention.Artifact{ID: id, Path: path, Line: parts[2], Created: created}
		if text, err := r.ReadText(a.Path); err != nil || shortDigest(text) != parts[1] {
			a.Keep = "someone has written in it"
		}
		all = append(all, a)
	}
	return all, nil
}

// skillName makes a name from a candidate's phrase, or else its title. The prefix keeps it apart from installed
// skills, since Hermes loads neither of two with one name.
func skillName(c *record.ImprovementCandidate) string {
	const mostWords, mostBytes = 7, 50
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(match.Normalize(cmp.Or(c.FixtureMessage, c.Title)), separates)
	name := strings.Join(words[:min(mostWords, len(words))], "-")
	return "learned-" + cmp.Or(strings.TrimSuffix(name[:min(mostBytes, len(name))], "-"), c.CandidateID)
}

// skillText writes down what the candidate knows, and marks what only its reviewer can add.
func skillText(r *env.Reader, name string, c *record.ImprovementCandidate, feedback string) string {
	var text strings.Builder
	paragraph := func(format, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n"+format+"\n", value)
		}
	}
	description := codec.Clip(cmp.Or(c.FixtureMessage, c.Title), policy.SkillDescription)
	fmt.Fprintf(&text, "---\nname: %s\ndescription: %s\n---\n# %s\n", name, strconv.Quote(description), c.Title)
	paragraph("Use this for a request such as: %s", c.FixtureMessage)
	text.WriteString("\n## Method\n")
	skill, err := skills.FindAny(r, cmp.Or(c.Expected.Workflow, c.Selected.Workflow))
	if err == nil && skill.Name != router.HomeSkill {
		paragraph("Load `%s` and follow it, with this correction.", skill.Display)
	}
	const unwritten = "To be written: the step that would have prevented this, and how to check that it was done."
	paragraph("%s", cmp.Or(c.ReviewNote, unwritten))
	var failures []string
	for _, failed := range c.FailedChecks {
		failures = append(failures, "- "+failed.Meaning())
	}
	if feedback != "" || failures != nil {
		text.WriteString("\n## Why this exists\n")
	}
	paragraph("The user's feedback: %s", feedback)
	paragraph("In that attempt these did not hold:\n\n%s", strings.Join(failures, "\n"))
	return text.String()
}
