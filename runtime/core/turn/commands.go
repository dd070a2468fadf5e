package turn

import (
	"slices"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
)

// A Command is a shell line that the agent runs on this machine.
type Command struct {
	// ID is the host's id for the tool call.
	ID string
	// Line has the folder in which the command starts.
	Line shell.Line
}

func (cmd Command) key() string { return keyOf(cmd.ID + "\x00" + cmd.Line.Text) }

// A Result is how a command ended by itself. One that was denied or killed has none.
type Result struct {
	ExitCode int
	Output   string
	Duration time.Duration
}

// BeforeCommand notes the files on which a command's checks begin, so that an edit made meanwhile can be told.
func (c *Chat) BeforeCommand(cmd Command) error {
	defer c.limitReading()()
	// `omh verify` knows nothing of chats, so it is given what this one has changed in the tests.
	if strings.Contains(cmd.Line.Text, policy.Name) && strings.Contains(cmd.Line.Text, " verify") {
		if err := c.RememberFindings(); err != nil {
			return err
		}
	}
	reading := verdict.Classify(cmd.Line)
	if len(reading.Suspects) == 0 {
		return nil
	}
	beganOn, err := verdict.Anticipate(c.w, reading)
	c.follow(record.ChatCommand{ID: cmd.key(), Dir: cmd.Line.Dir, BeganOn: beganOn})
	return err
}

// AfterCommand records what a command shows about the checks in it, and returns how it read the line.
func (c *Chat) AfterCommand(cmd Command, result Result) (verdict.Reading, error) {
	started := c.started(cmd)
	cmd.Line.Dir = started.Dir
	c.followGoal(cmd.Line.Text, cmd.Line.Dir, result.Output)
	reading := verdict.Classify(cmd.Line)
	return reading, c.observe(reading, started.BeganOn, result)
}

// ContinuesAs notes that a command goes on in the background, as a process of the host.
func (c *Chat) ContinuesAs(cmd Command, process string) error {
	defer c.limitReading()()
	running := c.started(cmd)
	running.ID = keyOf(process)
	running.Background = true
	cmd.Line.Dir = running.Dir
	reading := verdict.Classify(cmd.Line)
	if len(reading.Suspects) > 0 {
		running.Text = cmd.Line.Text
		running.Home = cmd.Line.Home
	} else if movesGoal(cmd.Line.Text) {
		running.Text = goalCommand // without the request, which a chat's file must not hold
	}
	// Nobody sees when this line ends, so the files count from here, where its first steps may have edited them.
	var err error
	if len(running.BeganOn) == 0 || reading.Prepared {
		running.BeganOn, err = verdict.Anticipate(c.w, reading)
	}
	if err == nil {
		c.follow(running)
	}
	return err
}

// AfterProcess records how a background process ended. The result is nil for one that was killed.
func (c *Chat) AfterProcess(process string, result *Result) error {
	ended, found := c.take(keyOf(process))
	if !found || result == nil {
		return nil
	}
	c.followGoal(ended.Text, ended.Dir, result.Output)
	// The line of the turn that changed the code went out before this result, so the person is owed another.
	for i := range c.state.Workspaces {
		ws := &c.state.Workspaces[i]
		_, ranThere := ended.BeganOn[workspace.Place{Root: ws.Root}.Key()]
		if ended.OutlivedTurn && ranThere && ws.Project != "" {
			ws.Open = true
			ws.TurnBeganOn = ws.Base
		}
	}
	reading := verdict.Classify(shell.Line{Text: ended.Text, Dir: ended.Dir, Home: ended.Home})
	reading.Prepared = false // See ContinuesAs.
	return c.observe(reading, ended.BeganOn, *result)
}

func (c *Chat) observe(reading verdict.Reading, beganOn map[string]string, result Result) error {
	defer c.limitReading()()
	c.state.Ending = nil
	return verdict.Observe(c.w, verdict.Observation{
		Reading: reading, Before: beganOn, ExitCode: result.ExitCode, Output: result.Output, Duration: result.Duration,
	})
}

// started returns what was noted before a command ran.
func (c *Chat) started(cmd Command) record.ChatCommand {
	if noted, found := c.take(cmd.key()); found {
		return noted
	}
	// The host may now be giving the folder in which the command ended.
	if changesFolder(cmd.Line.Text) {
		return record.ChatCommand{}
	}
	return record.ChatCommand{Dir: cmd.Line.Dir}
}

func (c *Chat) follow(running record.ChatCommand) {
	c.take(running.ID)
	c.state.Commands = keepLast(append(c.state.Commands, running), policy.ChatWorkspaces)
}

func (c *Chat) take(id string) (running record.ChatCommand, found bool) {
	i := slices.IndexFunc(c.state.Commands, func(cmd record.ChatCommand) bool { return cmd.ID == id })
	if i < 0 {
		return running, false
	}
	running = c.state.Commands[i]
	c.state.Commands = slices.Delete(c.state.Commands, i, i+1)
	return running, true
}

// TerminalDir says where the terminal stands, for a host that does not. It is "" when that is not known.
func (c *Chat) TerminalDir() string {
	if c.state.Terminal == nil {
		return c.w.Dir
	}
	return c.state.Terminal.Dir
}

// FollowTerminal keeps [Chat.TerminalDir] true after a command. The folder is "" unless the host reported one.
func (c *Chat) FollowTerminal(command, endedIn string) {
	if endedIn != "" || changesFolder(command) {
		c.state.Terminal = &record.ChatTerminal{Dir: endedIn}
	}
}

// Exported returns the variables that earlier commands have left in the terminal, if they can narrow a run of tests.
func (c *Chat) Exported() []string { return c.state.Exported }

// FollowExports keeps [Chat.Exported] true after a command, for a host whose terminal keeps its variables.
func (c *Chat) FollowExports(reading verdict.Reading) {
	var narrowing []string
	for _, variable := range reading.Exported {
		if testrun.NarrowsARunner(variable) {
			narrowing = remember(narrowing, record.Note.Clean(variable))
		}
	}
	c.state.Exported = narrowing
}

func changesFolder(command string) bool {
	return slices.ContainsFunc(words(command), func(word string) bool {
		return word == "cd" || word == "pushd" || word == "popd"
	})
}

// CommandCues returns texts in lower case, of which a command that starts in dir must hold one to be of interest
// before or after it runs. They depend on the files that it also returns.
func CommandCues(dir string) (cues, files []string, err error) {
	cues, files, err = verdict.Cues(dir)
	for _, runner := range policy.Runners {
		if name := strings.ToLower(runner.OptionsVariable); name != "" && !slices.Contains(cues, name) {
			cues = append(cues, name)
		}
	}
	return append(cues, "pushd", "popd", " verify", goalCue), files, err
}

// Uncounted tells the model why a run of its tests shows nothing, or returns "". The result is nil for a command that
// is still running.
func Uncounted(reading verdict.Reading, result *Result) string {
	const doesNotCount = Tag + " This run does not count, because "
	if i := slices.IndexFunc(reading.Hidden, testrun.Invocation.IsTest); i >= 0 {
		return doesNotCount + "the rest of the line hides the exit status of the tests. Run " +
			quoted(record.Summary.Clean(reading.Hidden[i].Line)) + " alone, with no pipe and no command after it."
	}
	if result == nil || result.ExitCode != 0 || len(reading.Passed) != 1 {
		return ""
	}
	switch reading.Passed[0].Judge(result.ExitCode, reading.Report(result.Output)) {
	case testrun.NoTests:
		return doesNotCount + "no test passed in it."
	case testrun.Silent:
		return doesNotCount + "its output has no totals. Run the tests without the flag or redirection that hides them."
	default:
		return ""
	}
}
