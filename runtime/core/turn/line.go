package turn

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/view"
)

// An Ending is what the person sees at the end of a turn. The zero value leaves the reply as it is.
type Ending struct {
	// Line is omh's own line, with others under it for a goal that has moved and for each question to the person.
	Line string
	// Reply is the whole reply with that line under it, for a host that can still replace the reply.
	Reply string
}

// End ends a turn, and gives the verdict on the code that it changed. The result is good even when there is an error.
func (c *Chat) End(reply string) (Ending, error) {
	if c.subagent {
		return Ending{}, nil
	}
	chosen, err := settings.Load(c.w.Home)
	if err != nil {
		return Ending{}, err
	}
	ending := c.state.Ending
	if ending == nil {
		var outcomes []outcome
		outcomes, err = c.assess(nil)
		ending = c.ending(outcomes)
	}
	goalLine := c.goalLine()
	proposed := c.state.Proposed
	c.state.GoalDir = ""
	c.state.Ending = nil
	c.state.SentBack = nil
	c.state.Proposed = nil
	for i := range c.state.Commands {
		c.state.Commands[i].OutlivedTurn = true
	}
	// What could not be judged in time is judged at the end of the next turn.
	if !c.tooSlow {
		for i := range c.state.Workspaces {
			c.state.Workspaces[i].Open = false
		}
	}
	if !chosen.VerdictLine {
		return Ending{}, err
	}
	c.state.ShownFindings = remember(c.state.ShownFindings, ending.Findings...)

	line := ending.Line
	if disowned := disown(reply); disowned != reply {
		const warning = "The model wrote the line above that looks like omh's."
		reply = disowned
		if line == "" {
			line = fmt.Sprintf("%s %s Type %s for omh's verdict", Tag, warning, c.host.StatusCommand)
		} else {
			line = fit(line, policy.VerdictLineBytes-len(warning)-2) + ". " + warning
		}
	}
	others := append([]string{goalLine}, c.questions(proposed)...)
	line = strings.TrimSpace(line + "\n" + strings.TrimSpace(strings.Join(others, "\n")))
	if line == "" {
		return Ending{}, err
	}
	return Ending{Line: line, Reply: strings.TrimRight(reply, "\n") + "\n\n" + line}, err
}

// ReplyCue is in every reply, in lower case, that could be taken for a line of omh's.
const ReplyCue = policy.Name

// disown takes omh's tag off whatever in a reply looks like a line of omh's.
func disown(reply string) string {
	if !strings.Contains(strings.ToLower(reply), ReplyCue) {
		return reply
	}
	const (
		tag   = `[\[［【][^\pL\pN\n]{0,4}omh[^\pL\pN\n]{0,4}?[\]］】]`
		state = `[^\pL\n]{0,8}(?:verified|failed|needs.review|not.tested|partial)`
	)
	// A tag before a parenthesis is the text of a link.
	reply = regexp.MustCompile(`(?im)^([^\pL\n]*?)`+tag+`([^(])`).ReplaceAllString(reply, "${1}(the model wrote)${2}")
	return regexp.MustCompile(`(?i)`+tag+`(`+state+`)`).ReplaceAllString(reply, "(the model wrote)${1}")
}

// ending words the worst of a turn's outcomes.
func (c *Chat) ending(outcomes []outcome) *record.ChatEnding {
	if len(outcomes) == 0 {
		return &record.ChatEnding{}
	}
	worst := slices.MaxFunc(outcomes, func(a, b outcome) int { return a.severity() - b.severity() })
	for _, o := range outcomes {
		c.noteShown(o)
	}
	c.judgedLast(worst)

	ending := &record.ChatEnding{}
	detail := worst.detail()
	switch {
	case worst.state() == vocab.VerifyStateNeedsReview:
		detail, ending.Findings = c.review(worst.status.Findings)
	case worst.state() == vocab.VerifyStatePartial || worst.isUntested():
		detail, ending.Findings = c.withEarlyFinding(detail, worst.early)
	}
	where := ""
	if len(outcomes) > 1 || len(c.workspaceAt(worst.root).Shown) > 1 {
		where = "in " + short(filepath.Base(worst.dir)) + ", "
	}
	ending.Line = fit(fmt.Sprintf("%s %s: %s%s", Tag, worst.label(), where, detail), policy.VerdictLineBytes)
	return ending
}

// noteShown remembers what a project's line rests on, for [Chat.reassess].
func (c *Chat) noteShown(o outcome) {
	ws := c.workspaceAt(o.root)
	ws.Shown = slices.DeleteFunc(ws.Shown, func(shown record.ChatVerdict) bool { return shown.Project == o.dir })
	shown := record.ChatVerdict{Project: o.dir, Verified: o.state() == vocab.VerifyStateVerified, Runs: o.runs()}
	ws.Shown = keepLast(append(ws.Shown, shown), policy.ChatWorkspaces)
}

// judgedLast makes a project the one that the person means by a command that names none.
func (c *Chat) judgedLast(o outcome) {
	judged := *c.workspaceAt(o.root)
	judged.Project = o.dir
	others := slices.DeleteFunc(c.state.Workspaces, func(ws record.ChatWorkspace) bool { return ws.Root == o.root })
	c.state.Workspaces = slices.Concat(others, []record.ChatWorkspace{judged})
}

// review spells out the findings that the person has not seen, as far as they fit, and counts the rest.
func (c *Chat) review(findings []record.Finding) (detail string, spelt []string) {
	const room = 150 // bytes; the rest of the line needs the other half
	var phrases []string
	for _, finding := range findings {
		longer := slices.Concat(phrases, []string{fit(finding.Summary, room)})
		if !slices.Contains(c.state.ShownFindings, finding.ID) && len(strings.Join(longer, "; ")) <= room {
			phrases = longer
			spelt = append(spelt, finding.ID)
		}
	}
	rest := len(findings) - len(spelt)
	if len(spelt) == 0 {
		return fmt.Sprintf("the tests pass, but %s to the tests still %s review. Type %s, or %s",
			view.Count(rest, "change"), verb(rest, "need"), c.host.StatusCommand, c.host.AcceptCommand), nil
	}
	detail = "the tests pass, but " + strings.Join(phrases, "; ")
	if rest > 0 {
		detail += fmt.Sprintf(" (and %d more)", rest)
	}
	return fmt.Sprintf("%s. Type %s if that is meant", detail, c.host.AcceptCommand), spelt
}

// withEarlyFinding names a weakened test although the checks have not all run, or a model that runs only that test's
// file would never be found out. It names or counts each once. A line that asks for a review names it again.
func (c *Chat) withEarlyFinding(detail string, findings []record.Finding) (longer string, told []string) {
	const room = 120 // bytes, for each half of the line
	var first string
	for _, finding := range findings {
		if id := codec.Digest(finding.ID); !slices.Contains(c.state.ShownFindings, id) {
			first = cmp.Or(first, finding.Summary)
			told = append(told, id)
		}
	}
	if len(told) == 0 {
		return detail, nil
	}
	longer = fit(detail, room) + ". Also, " + fit(first, room)
	if len(told) > 1 {
		longer += fmt.Sprintf(" (and %d more)", len(told)-1)
	}
	return longer, told
}

func (o outcome) isUntested() bool {
	return o.state() == vocab.VerifyStateNone || o.state() == vocab.VerifyStateStale
}

func (o outcome) state() vocab.VerifyState {
	if o.status == nil {
		return vocab.VerifyStateNone
	}
	return o.status.State
}

func (o outcome) severity() int {
	return slices.Index([]vocab.VerifyState{
		vocab.VerifyStateVerified, vocab.VerifyStatePartial, vocab.VerifyStateStale, vocab.VerifyStateNone,
		vocab.VerifyStateNeedsReview, vocab.VerifyStateFailed,
	}, o.state())
}

// label is the state in a person's words.
func (o outcome) label() string {
	if o.isUntested() {
		return "not tested"
	}
	return strings.ReplaceAll(string(o.state()), "_", " ")
}

// detail says why the state is what it is.
func (o outcome) detail() string {
	if o.problem != nil {
		return "the checks cannot be read: " + record.Summary.Clean(o.problem.Error())
	}
	s := o.status
	switch s.State {
	case vocab.VerifyStateVerified:
		if s.Tests != nil && s.Tests.Passed > 0 {
			passed := s.Tests.Passed
			return fmt.Sprintf("%s %s on these files", view.Count(passed, "test"), verb(passed, "pass"))
		}
		return fmt.Sprintf("%s %s on these files", named(commandsOf(s.Commands)), verb(len(s.Commands), "pass"))
	case vocab.VerifyStateFailed:
		return failure(s)
	case vocab.VerifyStateNone:
		if o.changed == 0 {
			return "there is no run of " + o.commandsToRun()
		}
		return fmt.Sprintf("%s changed, with no run of %s", view.Count(o.changed, "file"), o.commandsToRun())
	case vocab.VerifyStateStale:
		if s.ChangedCount != nil && len(s.Commands) > 0 {
			last := quoted(s.Commands[len(s.Commands)-1].Command)
			return fmt.Sprintf("%s changed after the last run of %s", view.Count(*s.ChangedCount, "file"), last)
		}
	case vocab.VerifyStatePartial:
		if o.reason() == vocab.SendBackReasonNotTested && len(s.Commands) > 0 {
			commands := commandsOf(s.Commands)
			for i, run := range s.Commands {
				if run.Directory != "." && filepath.Join(s.Root, run.Directory) != o.dir {
					commands[i] += " in " + short(run.Directory)
				}
			}
			return "only " + named(commands) + " ran"
		}
	default:
	}
	return record.Summary.Clean(s.Reason)
}

func failure(s *record.VerifyStatus) string {
	failed := slices.DeleteFunc(slices.Clone(s.Commands), func(r record.CommandResult) bool {
		return r.Outcome == vocab.CommandOutcomePassed
	})
	if len(failed) == 0 {
		return record.Summary.Clean(s.Reason)
	}
	if len(s.FailedTests) == 0 {
		return fmt.Sprintf("%s %s on these files", named(commandsOf(failed)), verb(len(failed), "fail"))
	}
	total := len(s.FailedTests)
	if s.Tests != nil {
		total = max(total, s.Tests.Failed)
	}
	tests := make([]string, total)
	for i, test := range s.FailedTests {
		tests[i] = short(test)
	}
	return fmt.Sprintf("%s %s on these files (%s)", named(tests), verb(total, "fail"), quoted(failed[0].Command))
}

func commandsOf(results []record.CommandResult) (commands []string) {
	for _, result := range results {
		commands = append(commands, quoted(result.Command))
	}
	return commands
}

// named gives one or two things by name, and counts any more.
func named(things []string) string {
	switch {
	case len(things) == 2 && things[1] != "":
		return things[0] + " and " + things[1]
	case len(things) > 1:
		return fmt.Sprintf("%s and %d more", things[0], len(things)-1)
	}
	return cmp.Or(strings.Join(things, ""), "nothing")
}

// verb gives a verb the form that goes with n things.
func verb(n int, plural string) string {
	switch {
	case n != 1:
		return plural
	case strings.HasSuffix(plural, "s"):
		return plural + "es"
	}
	return plural + "s"
}

func quoted(command string) string { return "`" + strings.ReplaceAll(command, "`", "'") + "`" }

// short makes a name from a project fit beside others in a line.
func short(name string) string {
	const most = 80
	return fit(record.Summary.Clean(name), most)
}

// fit makes a text one line of at most so many bytes.
func fit(text string, bytes int) string {
	const mark = "…"
	text = codec.OneLine(text)
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes-len(mark)], "") + mark
}
