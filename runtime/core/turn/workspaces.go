package turn

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/settings"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/kit/disk"
)

// A Call is a tool call that may change files on this machine.
type Call struct {
	// Dir is the folder in which it works, and Home what ~ means there. Either may be empty.
	Dir, Home string
	// Files are those that it is known to write.
	Files []string
	// Script is a command, a program or a patch. Without Files, any place that it names may be written.
	Script string
}

// PathCues returns texts in lower case, of which a call must hold one to reach another workspace than its own.
func PathCues() []string {
	return []string{"/", `:\\`, "~", "..", "$home", "cd ", " -c "}
}

// BeforeEdit notes how the workspaces that a call can reach look before this turn changes them. Each is read once in a
// turn. It reports whether one of them has checks, for which omh will send the agent back if need be.
func (c *Chat) BeforeEdit(call Call) (sendsBack bool, err error) {
	defer c.limitReading()()
	c.state.Ending = nil
	chosen, err := settings.Load(c.w.Home)
	if err != nil || !chosen.VerdictLine && !chosen.VerifyBeforeFinish {
		return false, err
	}
	for _, place := range call.places() {
		if !c.isOpen(place.Root) && (place.InGit() || isProject(place)) {
			err = errors.Join(err, c.open(place))
		}
	}
	guarded := func(ws record.ChatWorkspace) bool { return ws.Open && ws.HasChecks }
	return chosen.VerifyBeforeFinish && slices.ContainsFunc(c.state.Workspaces, guarded), err
}

// isProject reports whether a folder outside git has checks of its own. One that only holds projects, such as a home,
// is not worth reading.
func isProject(place workspace.Place) bool {
	if workspace.HoldsAny(place.Root, verdict.ChecksFile) {
		return true
	}
	// Looking for checks reads many folders, and a command can name any place.
	startsProject := func(runner record.Runner) bool { return workspace.HoldsAny(place.Root, runner.ProjectFiles...) }
	if !slices.ContainsFunc(policy.Runners, startsProject) && !workspace.HoldsAny(place.Root, "test", "tests") {
		return false
	}
	checks, _ := verdict.FindChecks(place.Root)
	return slices.ContainsFunc(checks.List, func(check record.DeclaredCheck) bool { return check.Dir == "" })
}

// IsWatching reports whether [Chat.End] may have a verdict to give.
func (c *Chat) IsWatching() bool {
	isOpen := func(ws record.ChatWorkspace) bool { return ws.Open }
	return c.state.GoalDir != "" || slices.ContainsFunc(c.state.Workspaces, isOpen)
}

func (c *Chat) isOpen(root string) bool {
	return slices.ContainsFunc(c.state.Workspaces, func(ws record.ChatWorkspace) bool {
		return ws.Open && ws.Root == root
	})
}

// workspaceAt returns the chat's entry for a working tree, which it adds if need be.
func (c *Chat) workspaceAt(root string) *record.ChatWorkspace {
	i := slices.IndexFunc(c.state.Workspaces, func(ws record.ChatWorkspace) bool { return ws.Root == root })
	if i < 0 {
		c.state.Workspaces = append(c.state.Workspaces, record.ChatWorkspace{Root: root})
		c.state.Workspaces = keepLast(c.state.Workspaces, policy.ChatWorkspaces)
		i = len(c.state.Workspaces) - 1
	}
	return &c.state.Workspaces[i]
}

// open begins a turn in a workspace. One that cannot be read is open too, or each tool call would try again.
func (c *Chat) open(place workspace.Place) error {
	ws := c.workspaceAt(place.Root)
	ws.Open = true
	if !ws.HasChecks {
		checks, _ := verdict.FindChecks(place.Dir) // a broken checks file is reported when the turn ends
		ws.HasChecks = len(checks.List) > 0
	}
	// A subagent works on after its parent's turn has ended, so what has changed since then is its work.
	if c.subagent && ws.TurnEndedOn != "" {
		ws.TurnBeganOn = ws.TurnEndedOn
		return nil
	}
	ws.TurnBeganOn = ""
	now, err := place.Read(&c.w.Reader)
	if err != nil || now.Fingerprint == "" {
		return err
	}
	if err := verdict.KeepAsBase(c.w, now); err != nil {
		return err
	}
	ws.TurnBeganOn = now.Fingerprint
	// What has changed between two turns is the person's own work, unless a process of the chat was running. The
	// base can move past it: the workspace itself remembers the findings that are still open.
	inBackground := slices.ContainsFunc(c.state.Commands, func(cmd record.ChatCommand) bool { return cmd.Background })
	if ws.Base == "" || now.Fingerprint != ws.TurnEndedOn && !inBackground {
		ws.Base = now.Fingerprint
	}
	return nil
}

// reopenWorkspaces counts all that has changed since the last turn as the work of this one.
func (c *Chat) reopenWorkspaces() {
	for i := range c.state.Workspaces {
		if ws := &c.state.Workspaces[i]; !ws.Open {
			ws.Open = true
			ws.TurnBeganOn = cmp.Or(ws.TurnEndedOn, ws.TurnBeganOn)
		}
	}
}

// RememberFindings hands the tests that an unfinished turn has changed to their workspaces, for whoever judges them
// next. Call it when a session ends, since its last turn may have been interrupted.
func (c *Chat) RememberFindings() error {
	defer c.limitReading()()
	for _, ws := range c.state.Workspaces {
		if !ws.Open || ws.Base == "" || !disk.Exists(ws.Root) {
			continue
		}
		now, err := workspace.Read(&c.w.Reader, ws.Root)
		if err != nil {
			return err
		}
		if _, err := verdict.Remember(c.w, now, verdict.Base{Fingerprint: ws.Base}); err != nil {
			return err
		}
	}
	return nil
}

// limitReading ends git before the host gives up on omh. The returned function lifts the limit.
func (c *Chat) limitReading() func() {
	unlimited := c.w.Context
	limited, cancel := context.WithTimeout(unlimited, policy.HookReading)
	c.w.Context = limited
	return func() {
		c.tooSlow = c.tooSlow || limited.Err() != nil
		cancel()
		c.w.Context = unlimited
	}
}

// places returns a folder in each workspace that a call works in or names.
func (call Call) places() (places []workspace.Place) {
	var seen []string
	for _, path := range call.paths() {
		folder := nearestFolder(call.Absolute(path))
		if folder == "" || slices.Contains(seen, folder) {
			continue
		}
		seen = append(seen, folder)
		place, err := workspace.Locate(folder)
		isKnown := func(known workspace.Place) bool { return known.Root == place.Root }
		if err == nil && !slices.ContainsFunc(places, isKnown) {
			places = append(places, place)
		}
	}
	return places
}

// paths returns the files that a call writes, or else its folder and the words of its script that may be paths.
func (call Call) paths() []string {
	const mostPaths = 64
	if len(call.Files) > 0 {
		return call.Files
	}
	paths := []string{"."}
	previous := ""
	for _, word := range words(call.Script) {
		isPath := strings.Contains(word, "/") || filepath.IsAbs(word) || previous == "cd" || previous == "-C"
		if isPath && len(paths) < mostPaths && !slices.Contains(paths, word) {
			paths = append(paths, word)
		}
		previous = word
	}
	return paths
}

// Absolute returns the place that a path means in a call, or "" if it starts at a folder that is not known.
func (call Call) Absolute(path string) string {
	start := call.Dir
	first, rest, _ := strings.Cut(path, "/")
	if first == "~" || first == "$HOME" {
		start = call.Home
		path = rest
	}
	path = shell.NativePath(path)
	switch {
	case filepath.IsAbs(path):
		return path
	case start == "":
		return ""
	}
	return filepath.Join(start, path)
}

// nearestFolder returns the deepest part of a path that is a folder, or "" when that is the root.
func nearestFolder(path string) string {
	for path != "" && path != filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
		path = filepath.Dir(path)
	}
	return ""
}

// words splits a script in any language roughly, which is enough to find the paths in it.
func words(script string) []string {
	return strings.FieldsFunc(script, func(c rune) bool {
		return unicode.IsSpace(c) || strings.ContainsRune("\"'`;&|<>()=,", c)
	})
}
