package turn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/core/goal"
)

// goalCue is in every command that runs or lands a goal, and goalCommand is the shortest of them.
const (
	goalCue     = " goal "
	goalCommand = policy.Name + goalCue + "run"
)

// movesGoal reports whether a shell line runs or lands a goal.
func movesGoal(line string) bool {
	said := words(line)
	i := slices.Index(said, "goal")
	return i > 0 && i+1 < len(said) && (said[i+1] == "run" || said[i+1] == "land") &&
		strings.Contains(strings.Join(said[:i], " "), policy.Name) && !slices.Contains(said, "--help")
}

// followGoal notes that a command which has ended may have moved a goal, or asked for an approval. An executor's work
// changes nothing in the chat's own files, so without this the person would have only the model's word for it.
func (c *Chat) followGoal(line, dir, output string) {
	if !movesGoal(line) {
		return
	}
	c.state.GoalDir = cmp.Or(dir, c.w.Dir)
	if c.host.ApproveCommand == "" {
		return
	}
	if _, code, _ := strings.Cut(output, c.host.ApproveCommand+" "); len(code) >= policy.ApprovalCodeChars {
		c.state.Proposed = remember(c.state.Proposed, code[:policy.ApprovalCodeChars])
	}
}

// goalLine says where the goal stands that the turn has moved. One that has landed needs no line.
func (c *Chat) goalLine() string {
	if c.state.GoalDir == "" {
		return ""
	}
	there := c.w.Reader
	there.Dir = c.state.GoalDir
	open := goal.Unfinished(&there)
	if open == nil {
		return ""
	}
	return fit(fmt.Sprintf("%s goal %s: %s", Tag, quoted(short(open.Title)), open.Standing), policy.VerdictLineBytes)
}
