package turn

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// An outcome is the verdict on one project whose code has changed in this turn, or whose checks have run again.
type outcome struct {
	root    string // of the workspace
	dir     string // of the project
	changed int    // files of code
	checks  verdict.Checks
	// There is either a status, or a problem that keeps the checks from being read.
	status  *record.VerifyStatus
	problem error
	// early holds what will need review once the checks pass.
	early []record.Finding
}

// assess judges what the turn has changed so far. The host may name files that it knows were edited. They matter only
// for a workspace that omh did not see before the edit.
func (c *Chat) assess(edited []string) (outcomes []outcome, err error) {
	defer c.limitReading()()
	c.state.Workspaces = slices.DeleteFunc(c.state.Workspaces, func(ws record.ChatWorkspace) bool {
		return !disk.Exists(ws.Root)
	})
	editedIn := map[string][]string{}
	for _, file := range edited {
		file = c.w.Abs(file)
		if place, err := workspace.Locate(filepath.Dir(file)); err == nil {
			editedIn[place.Root] = append(editedIn[place.Root], path.Join(place.Rel(place.Dir), filepath.Base(file)))
			if !c.isOpen(place.Root) && (place.InGit() || isProject(place)) {
				c.workspaceAt(place.Root).Open = true
			}
		}
	}
	for i := range c.state.Workspaces {
		if ws := &c.state.Workspaces[i]; ws.Open {
			found, assessErr := c.assessWorkspace(ws, editedIn[ws.Root])
			outcomes = append(outcomes, found...)
			err = errors.Join(err, assessErr)
		}
	}
	return outcomes, err
}

func (c *Chat) assessWorkspace(ws *record.ChatWorkspace, changed []string) ([]outcome, error) {
	if ws.TurnBeganOn == "" && len(changed) == 0 {
		return nil, nil
	}
	now, err := workspace.Read(&c.w.Reader, ws.Root)
	if err != nil {
		return nil, err
	}
	ws.TurnEndedOn = now.Fingerprint
	if ws.TurnBeganOn != "" {
		if changed, err = c.editedSince(now, ws.TurnBeganOn); err != nil {
			return nil, err
		}
	}
	// A subagent or a process that is still at work goes on from here.
	if now.Fingerprint != ws.TurnBeganOn {
		if err := now.Keep(c.w); err != nil {
			return nil, err
		}
	}
	base := verdict.Base{Fingerprint: ws.Base}
	changed = slices.DeleteFunc(changed, isProse)
	if len(changed) == 0 {
		return c.reassess(ws, now, base)
	}
	early, err := verdict.Remember(c.w, now, base)
	if err != nil {
		return nil, err
	}
	var outcomes []outcome
	for _, o := range projectsOf(ws.Root, changed) {
		if err := o.judge(&c.w.Reader, now, base); err != nil {
			return nil, err
		}
		o.early = early
		if o.hasChecks() {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes, nil
}

// reassess judges again the projects that have had a line, if a turn that changed no code has run the checks of one.
// Otherwise that line would stay omh's last word, and the model's word on the new run would go unchecked.
// A project that is verified again, as it was, is no news.
func (c *Chat) reassess(ws *record.ChatWorkspace, now *workspace.Version, base verdict.Base) ([]outcome, error) {
	var outcomes []outcome
	hasNews := false
	for _, shown := range ws.Shown {
		o := outcome{root: ws.Root, dir: shown.Project}
		if !disk.Exists(o.dir) {
			continue
		}
		if err := o.judge(&c.w.Reader, now, base); err != nil {
			return nil, err
		}
		// One that was verified and is stale has been edited by the person.
		if shown.Verified && (o.state() == vocab.VerifyStateVerified || o.isUntested()) {
			continue
		}
		outcomes = append(outcomes, o)
		hasNews = hasNews || !o.isUntested() && o.runs() != shown.Runs
	}
	if !hasNews {
		return nil, nil
	}
	return outcomes, nil
}

// judge asks for the verdict, unless the checks could not be read.
func (o *outcome) judge(r *env.Reader, now *workspace.Version, base verdict.Base) (err error) {
	if o.problem != nil {
		return nil
	}
	inProject := *now
	inProject.Dir = o.dir
	if o.status, err = verdict.Judge(r, &inProject, base); err != nil {
		return err
	}
	// Only a message that names the checks needs to look for undeclared ones.
	if len(o.checks.List) == 0 && o.reason() != "" {
		o.checks, o.problem = verdict.FindChecks(o.dir)
	}
	return nil
}

// runs returns a digest of the runs on which the status rests.
func (o outcome) runs() string {
	var runs strings.Builder
	if o.status != nil {
		for _, run := range o.status.Commands {
			fmt.Fprintln(&runs, run.Command, run.Outcome, run.FinishedAt, run.DurationMs)
		}
	}
	return codec.Digest(runs.String())
}

// editedSince lists the files that differ from an earlier version. If that was kept as a base, it leaves out what a
// pull or a switch of branches has brought.
func (c *Chat) editedSince(now *workspace.Version, fingerprint string) (paths []string, err error) {
	edits, err := now.Edits(&c.w.Reader, fingerprint)
	if errors.Is(err, workspace.ErrBaseGone) {
		edits, err = now.Changes(c.w.Home, fingerprint), nil
	}
	for _, edit := range edits {
		paths = append(paths, edit.Path)
	}
	return paths, err
}

// projectsOf groups changed files, given from the root, by the folder whose checks file judges them.
func projectsOf(root string, changed []string) (projects []outcome) {
	const mostFolders = 64
	inFolder := map[string]int{}
	var folders []string
	for _, file := range changed {
		folder := path.Dir(file)
		if len(folders) >= mostFolders && inFolder[folder] == 0 {
			folder = "."
		}
		if inFolder[folder] == 0 {
			folders = append(folders, folder)
		}
		inFolder[folder]++
	}
	for _, folder := range folders {
		o := outcome{root: root, dir: root}
		o.checks, o.problem = verdict.LoadChecks(nearestFolder(filepath.Join(root, folder)))
		if len(o.checks.List) > 0 {
			o.dir = o.checks.Dir
		}
		i := slices.IndexFunc(projects, func(known outcome) bool { return known.dir == o.dir })
		if i < 0 {
			i = len(projects)
			projects = append(projects, o)
		}
		projects[i].changed += inFolder[folder]
	}
	return projects
}

// hasChecks is also true where omh can find none by itself, but has seen the agent run some.
func (o outcome) hasChecks() bool {
	return o.problem != nil || len(o.checks.List) > 0 || o.status.State != vocab.VerifyStateNone
}

// isProse reports whether a file, given with forward slashes, needs no checks when it changes.
func isProse(file string) bool {
	// Among the tests, a Markdown file may be the output that one of them expects.
	if testrun.RoleOf(file) != testrun.RoleCode && !strings.HasPrefix(path.Base(file), "README") {
		return false
	}
	file = strings.ToLower(file)
	name := path.Base(file)
	extension := path.Ext(name)
	if (extension == ".txt" || extension == ".mdx") && slices.Contains(policy.ProseFolders, path.Base(path.Dir(file))) {
		return !strings.HasPrefix(name, "requirements") && name != "cmakelists.txt"
	}
	return slices.ContainsFunc(policy.ProseFiles, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}
