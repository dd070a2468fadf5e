package chat

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and outranks these.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")
	m.Run()
}

// An opening is a first message. One from the plugin can be withheld.
type opening struct {
	message string
	plugin  bool
	named   bool // go on by the named commands, which stop where a button would go further
}

// ambiguous is a message that the router asks about. Which ones it does changes whenever it is trained.
var ambiguous = sync.OnceValue(func() string {
	routes, err := router.New(&record.Settings{SkillProfile: vocab.SkillProfileFull})
	if err != nil {
		panic(err)
	}
	const verbs = "sort out,something about,deal with,help with,see to,look into,do,think about"
	const subjects = "vendor onboarding partner quarterly office team client board product side"
	for verb := range strings.SplitSeq(verbs, ",") {
		for subject := range strings.FieldsSeq(subjects) {
			for _, noun := range []string{"stuff", "thing", "matter"} {
				text := verb + " the " + subject + " " + noun
				if routes.Decide(text, router.Options{}).Action == vocab.RouteActionClarify {
					return text
				}
			}
		}
	}
	panic("the router asks about none of the vague messages; add more")
})

func openings() []opening {
	return []opening{
		{message: loginBug}, {message: "Add a dark mode switch to settings.tsx"}, {message: "로그인 타임아웃 버그 고쳐줘"},
		{message: "hi"}, {message: "fix it"}, {message: "write a postmortem for the outage"}, {message: ambiguous()},
		{message: "Fix the crash in ../../other/main.go"}, {message: twelveFiles}, {message: twelveFiles, plugin: true},
		{message: loginBug, named: true},
	}
}

// A conversation is a session as a bot sees it: the last card.
type conversation struct {
	user
	t       rapid.TB
	status  record.SessionReport
	presses int
}

func (u user) open(t rapid.TB, o opening) *conversation {
	c := &conversation{user: u, t: t}
	if o.plugin {
		u.JSON(&c.status, "chat", "session", "status", u.interact(map[string]string{"message": o.message}).SessionID)
		return c
	}
	var started record.SessionResult
	u.JSON(&started, "chat", "session", "start", o.message)
	c.status = started.Status
	if id := started.Session.SessionID; o.named {
		c.run([]string{"chat", "session", "accept-plan", id})
		c.run([]string{"chat", "session", "select-executor", id, "codex"})
	}
	return c
}

func (c *conversation) phase() vocab.SessionStatus { return c.status.ChatResponse.State.Phase }

func (c *conversation) over() bool { return policy.ChatSession.IsFinal(c.phase()) }

// command returns a press as a wrapper sends it, made of nothing but the button.
func (c *conversation) command(b record.CardAction, choice int) []string {
	c.presses++
	args := []string{"chat", "session", "act",
		b.Payload.SessionID, string(b.ID), fmt.Sprint("--mutation-id=press-", c.presses)}
	if revision := b.Payload.ExpectedRevision; revision != nil {
		args = append(args, fmt.Sprint("--expected-revision=", *revision))
	}
	switch {
	case b.Input == vocab.ActionInputChoice:
		return append(args, "--value="+b.Options[choice%len(b.Options)].Value)
	case b.ID == vocab.ChatActionAnswerClarify:
		return append(args, "--value="+loginBug)
	case b.Input == vocab.ActionInputText:
		return append(args, "--value=4f2a9c1")
	}
	return args
}

func (c *conversation) run(args []string) (result record.SessionResult) {
	r := c.Run("", args...)
	if err := codec.Decode([]byte(r.Stdout), &result); r.Code != 0 || err != nil {
		c.t.Fatalf("in %s, %v: exit %d: %s%s", c.phase(), args, r.Code, r.Stderr, result.Reason)
	}
	c.status = result.Status
	return result
}

// finish presses what leads on, never cancel, until the conversation is over.
func (c *conversation) finish(choice int) {
	for range 20 {
		if c.over() {
			return
		}
		if code := c.status.ChatResponse.State.ApprovalCode; code != "" {
			c.slash("approve " + code)
		}
		buttons := c.status.ChatResponse.Actions
		i := slices.IndexFunc(buttons, func(b record.CardAction) bool {
			return strings.HasSuffix(string(b.ID), "_passed") && c.phase() != vocab.SessionStatusVerified ||
				b.ID == vocab.ChatActionAnswerClarify && c.phase() == vocab.SessionStatusHandoffDenied
		})
		if i < 0 {
			i = max(0, slices.IndexFunc(buttons, func(b record.CardAction) bool { return b.Style == "primary" }))
		}
		if len(buttons) == 0 || buttons[i].ID == vocab.ChatActionCancel {
			break
		}
		c.run(c.command(buttons[i], choice))
	}
	c.t.Fatalf("%s is a dead end", c.phase())
}

func TestNoButtonIsRefusedAndNoStateIsADeadEnd(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		c := newUser(t).open(rt, rapid.SampledFrom(openings()).Draw(rt, "opening"))
		for range 12 {
			buttons := c.status.ChatResponse.Actions
			if c.over() {
				break
			}
			b := rapid.SampledFrom(buttons).Draw(rt, "button")
			if b.ID == vocab.ChatActionCancel && rapid.IntRange(0, 3).Draw(rt, "give up") < 3 {
				b = buttons[0]
			}
			before, args := c.status.RecordRevision, c.command(b, rapid.IntRange(0, 6).Draw(rt, "choice"))
			if c.run(args); c.status.RecordRevision == before {
				continue
			}
			switch after := c.status; rapid.SampledFrom([]string{"once", "retry", "stale"}).Draw(rt, "delivery") {
			case "retry":
				again := c.run(args)
				if !again.Replayed || again.Forward != nil || c.status.RecordRevision != after.RecordRevision ||
					c.phase() != after.ChatResponse.State.Phase {
					rt.Fatalf("a retry of %v did something", args)
				}
			case "stale":
				if r := c.Run("", c.command(b, 0)...); r.Code != 2 || !strings.Contains(r.Stderr, "stale revision") {
					rt.Fatalf("a press on an old card gave %+v", r)
				}
			}
		}
		c.finish(0)
	})
}

func TestEveryExecutorReachesAMergeByButtonsAlone(t *testing.T) {
	for i, row := range policy.Executors {
		u := newUser(t) // one home would remember the first choice
		c := u.open(t, opening{message: loginBug})
		c.finish(i)
		s := c.status
		if c.phase() != vocab.SessionStatusMerged || s.SelectedExecutorProfile != row.Profile ||
			s.StatusCard.NextAction != vocab.StatusNextActionReportMerged {
			t.Errorf("%s: %s, by %s", row.Profile, c.phase(), s.SelectedExecutorProfile)
		}
		if r := u.Run("", "runtime", "validate"); r.Code != 0 {
			t.Errorf("%+v", r)
		}
	}
}

// TestEveryActionIsAButtonThatWorks takes, on each card, the button that it has pressed least.
func TestEveryActionIsAButtonThatWorks(t *testing.T) {
	pressed := map[vocab.ChatAction]int{}
	for round := 0; round < 3*len(openings()) && len(pressed) < len(vocab.ChatActionValues); round++ {
		c := newUser(t).open(t, openings()[round%len(openings())])
		for step := 0; step < 40 && !c.over(); step++ {
			buttons := c.status.ChatResponse.Actions
			if step < 39 {
				buttons = buttons[:len(buttons)-1] // cancel comes last
			} else {
				buttons = buttons[len(buttons)-1:]
			}
			b := slices.MinFunc(buttons, func(a, b record.CardAction) int { return pressed[a.ID] - pressed[b.ID] })
			pressed[b.ID]++
			c.run(c.command(b, round+step))
		}
	}
	for _, action := range vocab.ChatActionValues {
		if pressed[action] == 0 {
			t.Errorf("no card offered %s", action)
		}
	}
}
