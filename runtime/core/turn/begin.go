package turn

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/active"
	"omh/runtime/core/checklist"
	"omh/runtime/core/goal"
	"omh/runtime/core/memory"
	"omh/runtime/core/router"
	"omh/runtime/core/skills"
	"omh/runtime/kit/codec"
)

// An Author is who wrote the message that begins a turn.
type Author int

// The authors. Only a person's words get a hint.
const (
	Person         Author = iota
	Program               // the host, as for a scheduled job
	BackgroundWork        // the host, to say that a subagent or a process has ended
)

// A Message begins a turn.
type Message struct {
	Text     string
	Author   Author
	Later    bool     // the chat has earlier turns
	Platform string   // such as cli or telegram
	Tools    []string // what the model has; nil when that is not known
}

// Begin starts a turn, and returns what to add to its message. A host sends that again with every later turn, so
// nothing is said that need not be. The text is good even when there is an error.
func (c *Chat) Begin(m Message) (string, error) {
	if c.subagent {
		return "", nil
	}
	c.state.Platform = m.Platform
	c.state.SentBack = nil
	c.state.Ending = nil
	if m.Author == BackgroundWork {
		c.reopenWorkspaces()
	}
	workflow := c.workflow()
	if m.Author == Person && asksToStop(m.Text, workflow) {
		return "", c.Stop()
	}

	var parts []string
	var err error
	if c.state.Compacted {
		parts = append(parts, c.afterCompaction(workflow))
	}
	if m.Author == Person {
		var guidance []string
		guidance, err = c.guide(m, workflow)
		parts = append(parts, guidance...)
	}
	if c.state.Notice != "" {
		parts = append(parts, Tag+" "+c.state.Notice)
		c.state.Notice = ""
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"), err
}

// Stop ends the chat's workflow, so that nothing tells the model to carry on.
func (c *Chat) Stop() error {
	c.state.Skills = nil
	if open := goal.Unfinished(&c.w.Reader); open != nil {
		heardOf := codec.Handle(open.GoalID)
		c.state.Told = slices.DeleteFunc(c.state.Told, func(id string) bool { return id == heardOf })
	}
	if c.w.Session == "" {
		return nil
	}
	return active.Cancel(c.w, c.w.Session)
}

// Notify keeps a warning for the model until the next turn.
func (c *Chat) Notify(warning string) { c.state.Notice = codec.Clip(warning, policy.VerdictLineBytes) }

// Loaded notes that the model has read a skill.
func (c *Chat) Loaded(skill string) {
	const mostNamed = 3
	if skill != "" && record.Ref.Clean(skill) == skill {
		c.state.Skills = keepLast(remember(c.state.Skills, skill), mostNamed)
	}
}

// Compacted notes that the host has replaced the chat's earlier turns by a summary.
func (c *Chat) Compacted() { c.state.Compacted = true }

// SawSummary is [Chat.Compacted] for a host that announces no compaction, but shows the conversation on each turn.
func (c *Chat) SawSummary(id string) {
	if id != "" && id != c.state.SummaryID {
		c.state.SummaryID = id
		c.Compacted()
	}
}

// guide returns what bears on a person's message.
func (c *Chat) guide(m Message, workflow string) ([]string, error) {
	// A goal says what comes next, so it takes the place of a hint.
	hint := c.unfinishedGoal(m.Text)
	// The memories and the skills are searched side by side, as the person waits for both.
	var (
		notes     string
		ids       []string
		searching sync.WaitGroup
	)
	searching.Go(func() { notes, ids = memory.ForTurn(&c.w.Reader, m.Text, c.state.Told) })
	var err error
	if hint == "" && !c.host.NoHints {
		hint, err = c.hint(m, workflow)
	}
	searching.Wait()
	c.state.Told = remember(c.state.Told, ids...)
	return []string{hint, notes}, err
}

// hint names the workflow that the chat is in, or else a skill that fits the message.
func (c *Chat) hint(m Message, workflow string) (string, error) {
	if workflow != "" {
		if c.state.SteeredTo == workflow && c.state.SteeredAt.Fresh(c.w.Now, policy.SteeringRepeat) {
			return "", nil
		}
		return Tag + " " + c.steer(workflow), nil
	}
	hint, err := router.HintTurn(&c.w.Reader, router.Turn{
		Message: m.Text, Later: m.Later, Platform: m.Platform, Hinted: c.state.Hinted, Tools: m.Tools,
	})
	if hint.Text == "" || slices.Contains(c.state.Skills, hint.Skill) {
		return "", err
	}
	c.state.Hinted = hint.Skill
	return hint.Text, err
}

func (c *Chat) steer(workflow string) string {
	c.state.SteeredTo = workflow
	c.state.SteeredAt = c.w.Stamp()
	return "This chat is in the workflow " + workflow + ". " +
		"Carry on with it, unless the user has turned to something else."
}

// workflow names the skill that the chat is in, if it was touched lately. State that cannot be read steers nothing.
func (c *Chat) workflow() string {
	if c.w.Session == "" {
		return ""
	}
	state, _ := active.Active(&c.w.Reader, c.w.Session)
	if state == nil || !state.UpdatedAt.Fresh(c.w.Now, policy.WorkflowSteering) {
		return ""
	}
	return displayName(state.Workflow)
}

// displayName returns the name under which a skill is installed.
func displayName(name string) string {
	if skill := skills.Lookup(name); skill != nil {
		return skill.Display
	}
	return name
}

// afterCompaction reminds the model of what a summary may have dropped, and lets earlier hints be given again.
func (c *Chat) afterCompaction(workflow string) string {
	var facts []string
	if workflow != "" {
		facts = append(facts, c.steer(workflow))
	}
	if len(c.state.Skills) > 0 {
		loaded := strings.Join(c.state.Skills, ", ")
		facts = append(facts, "Load again any of these skills that you still need: "+loaded+".")
	}
	if step := c.nextStep(); step != "" {
		facts = append(facts, step)
	}
	c.state.Compacted = false
	c.state.Hinted = ""
	c.state.Told = nil
	c.state.Skills = nil
	if len(facts) == 0 {
		return ""
	}
	return Tag + " The earlier turns were compacted. " + strings.Join(facts, " ")
}

// nextStep says where the chat's checklist stands, unless it is done.
func (c *Chat) nextStep() string {
	const mostShown = 120
	list, _ := checklist.Load(c.w.Home, c.w.Session)
	for _, state := range []vocab.TodoState{vocab.TodoStateActive, vocab.TodoStatePending} {
		for _, item := range list.Items {
			if item.State == state {
				return fmt.Sprintf("The checklist has %d of %d steps done; the next is %q.",
					list.Counts.Done, list.Counts.Total, codec.Clip(item.Text, mostShown))
			}
		}
	}
	return ""
}
