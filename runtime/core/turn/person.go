package turn

import (
	"cmp"
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// Status gives a person the verdict on the project that their chat works on, with every finding.
func Status(r *env.Reader, host Host) (string, error) {
	dir, base := project(r)
	checks, err := verdict.FindChecks(dir)
	if err != nil {
		return "", err
	}
	status, err := verdict.StatusAgainst(r, dir, base)
	if err != nil {
		return "", err
	}
	o := outcome{dir: dir, checks: checks, status: status}
	folder := "Folder: " + codec.OneLine(dir)
	switch {
	case !o.hasChecks():
		return fmt.Sprintf("%s There are no checks to find in %s.", Tag, codec.OneLine(dir)), nil
	case status.State == vocab.VerifyStateNeedsReview:
		return fmt.Sprintf("%s %s: the tests pass, but:\n%s%s\nType %s if that is meant.",
			Tag, o.label(), list(status.Findings), folder, host.AcceptCommand), nil
	case status.State != vocab.VerifyStateVerified:
		if early, _ := verdict.EarlyFindings(r, dir, base); len(early) > 0 { // the verdict stands without them
			folder = "Also:\n" + list(early) + folder
		}
	}
	return fmt.Sprintf("%s %s: %s\n%s", Tag, o.label(), o.detail(), folder), nil
}

// Accept clears the findings in the project that a chat works on, or else in its open goal.
// The caller must know that a person asked for it.
func Accept(w *env.Writer) (string, error) {
	dir, base := project(&w.Reader)
	status, err := verdict.StatusAgainst(&w.Reader, dir, base)
	if err != nil {
		return "", err
	}
	if len(status.Findings) == 0 {
		return acceptGoal(w, dir)
	}
	accepted, err := verdict.Accept(w, dir, base)
	if err != nil {
		return "", err
	}
	o := outcome{status: accepted.Status}
	return fmt.Sprintf("Accepted in %s:\n%s%s %s: %s",
		codec.OneLine(dir), list(accepted.Findings), Tag, o.label(), o.detail()), nil
}

// acceptGoal clears the work that a goal holds on a branch of its own.
func acceptGoal(w *env.Writer, dir string) (string, error) {
	inProject := *w
	inProject.Dir = dir
	id := goal.AwaitingReview(&inProject.Reader)
	if id == "" {
		return fmt.Sprintf("Nothing in %s needs review.", codec.OneLine(dir)), nil
	}
	g, err := goal.Accept(&inProject, id)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Accepted the work on %s for the goal %q. It can be landed with `omh goal land`.",
		short(g.Work.Branch), short(goal.Title(g))), nil
}

// project returns the folder of the chat's latest verdict, or else the one in which it works.
func project(r *env.Reader) (dir string, base verdict.Base) {
	dir = r.Dir
	judged := ""
	workspaces := peek(r).Workspaces
	// On a chat platform the session's own folder is often a home.
	if place, err := workspace.Locate(dir); err == nil && !place.InGit() && len(workspaces) > 0 {
		dir = workspaces[len(workspaces)-1].Root
	}
	for _, ws := range workspaces {
		if ws.Project != "" && disk.Exists(ws.Project) {
			judged = ws.Project
			base.Fingerprint = ws.Base
		}
	}
	return cmp.Or(judged, dir), base
}

// list stays within the 2,000 characters of a Discord message.
func list(findings []record.Finding) string {
	const mostShown, mostBytes = 10, 150
	var text strings.Builder
	for _, finding := range findings[:min(len(findings), mostShown)] {
		text.WriteString("- " + fit(finding.Summary, mostBytes) + "\n")
	}
	if len(findings) > mostShown {
		fmt.Fprintf(&text, "- and %d more, which `omh verify status` lists\n", len(findings)-mostShown)
	}
	return text.String()
}
