package turn

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
)

// SendBack says what the agent must still do before it ends the turn, or returns "". It gives each reason once. The
// host may name the files that it knows were edited. Do not ask for an agent that cannot run commands.
func (c *Chat) SendBack(edited ...string) (string, error) {
	chosen, err := settings.Load(c.w.Home)
	if err != nil || !chosen.VerifyBeforeFinish {
		return "", err
	}
	outcomes, err := c.assess(edited)
	if message := c.objections(outcomes); message != "" {
		return message + " Then say how it went. If the user asked for no tests, or they cannot run, just say so.", err
	}
	// The reply goes out next, and the files need not be read again for its line.
	if err == nil && !c.subagent {
		c.state.Ending = c.ending(outcomes)
	}
	return "", err
}

// HoldDone says why the agent may not yet mark its work as done for others to build on, or returns "". Unlike
// [Chat.SendBack] it objects to a failing check every time.
func (c *Chat) HoldDone() (string, error) {
	chosen, err := settings.Load(c.w.Home)
	if err != nil || !chosen.VerifyBeforeFinish {
		return "", err
	}
	outcomes, err := c.assess(nil)
	for _, o := range outcomes {
		if o.changed > 0 && o.reason() == vocab.SendBackReasonFailed {
			return c.objection(o), err
		}
	}
	return c.objections(outcomes), err
}

// objections words the reasons that the agent has not heard yet.
func (c *Chat) objections(outcomes []outcome) string {
	var messages []string
	for _, o := range outcomes {
		id := codec.Handle(c.w.Session + o.dir + string(o.reason()))
		if o.changed > 0 && o.reason() != "" && !slices.Contains(c.state.SentBack, id) {
			c.state.SentBack = remember(c.state.SentBack, id)
			messages = append(messages, c.objection(o))
		}
	}
	return strings.Join(messages, "\n")
}

func (c *Chat) objection(o outcome) string {
	run := fmt.Sprintf("%s in %s, with no pipe", o.commandsToRun(), codec.OneLine(o.dir))
	if c.host.VerifyCommand != "" {
		run = fmt.Sprintf("`%s` in %s", c.host.VerifyCommand, codec.OneLine(o.dir))
	}
	advice := "Run " + run + "."
	switch o.reason() {
	case vocab.SendBackReasonFailed:
		advice = "Mend the cause without weakening a test, and run " + run + "."
	case vocab.SendBackReasonNoTests:
		advice = "See to it that the tests really run, and run " + run + "."
	default:
	}
	detail := o.detail()
	if o.state() == vocab.VerifyStateNone {
		detail = "no check has run on it" // The advice names them.
	}
	return fmt.Sprintf("%s Your change is not verified: %s. %s", Tag, detail, advice)
}

// reason is "" when the agent has nothing left to do. Findings are for the person, and hold no agent back.
func (o outcome) reason() vocab.SendBackReason {
	if o.status == nil {
		return ""
	}
	switch o.status.State {
	case vocab.VerifyStateFailed:
		return vocab.SendBackReasonFailed
	case vocab.VerifyStateNone, vocab.VerifyStateStale:
		return vocab.SendBackReasonNotTested
	case vocab.VerifyStatePartial:
		if o.status.NoTests {
			return vocab.SendBackReasonNoTests
		}
		// Outside git the state is partial even after every check has passed.
		if len(o.status.Missing) > 0 || o.status.Freshness != vocab.FreshnessUnknown {
			return vocab.SendBackReasonNotTested
		}
		return ""
	default:
		return ""
	}
}

// commandsToRun names the checks that have not passed, as the agent would type them.
func (o outcome) commandsToRun() string {
	var commands []string
	for _, check := range o.checks.List {
		if len(o.status.Missing) > 0 && !slices.Contains(o.status.Missing, check.Name) {
			continue
		}
		command := shell.Join(check.Command)
		if check.Dir != "" && check.Dir != "." {
			command = "(" + shell.Join([]string{"cd", check.Dir}) + " && " + command + ")"
		}
		commands = append(commands, quoted(command))
	}
	if len(commands) == 0 {
		return "all the tests"
	}
	return strings.Join(commands, " and ")
}
