package runs

import (
	"fmt"
	"path/filepath"
	"sync"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// RootOf returns the top of the working tree around a folder, or "" if it is in none.
func RootOf(dir string) string {
	repo, err := git.Discover(dir)
	if err != nil {
		return ""
	}
	return repo.Root
}

// Workspace returns the folder in which a run's work is done, or "" if that is not known. A handoff
// prepared outside git, with no folder named, knows only where its bot happened to be started.
func Workspace(home store.Reader, run *record.Run) string {
	handoff, err := registry.RunHandoffs.Get(home, run.RunID)
	if err != nil {
		return run.Workspace
	}
	if task := &handoff.Delegation; task.WorkspaceNamed || isWorkingTree(task.Workspace) {
		return task.Workspace
	}
	return ""
}

func isWorkingTree(dir string) bool { return disk.Exists(filepath.Join(dir, ".git")) }

// covers reports whether work in a workspace can be checked in a folder. A workspace that is no working
// tree itself may hold several. One that is has only its own files: a worktree inside it is another.
func covers(workspace, dir string) bool {
	return workspace == "" ||
		workspace == dir ||
		disk.Same(workspace, dir) ||
		!isWorkingTree(workspace) && disk.Within(dir, workspace)
}

// inWorkspace returns the test for claims.Evidence. It reads the handoff only if it is asked.
func inWorkspace(home store.Reader, run *record.Run) func(root string) bool {
	workspace := sync.OnceValue(func() string { return Workspace(home, run) })
	return func(root string) bool { return covers(workspace(), root) }
}

// CheckWorkspace returns nil if checks that run in a folder can count for a run.
func CheckWorkspace(r *env.Reader, id, dir string) error {
	run, err := registry.Runs.Get(r.Home, id)
	if err != nil {
		return err
	}
	if root := RootOf(dir); root != "" {
		dir = root
	}
	if workspace := Workspace(r.Home, run); !covers(workspace, dir) {
		return fmt.Errorf("the work of run %s is in %s, and not in %s; run the checks there, "+
			"or move the run with `omh worktree bind --run %[1]s --path FOLDER --executor NAME`", id, workspace, dir)
	}
	return nil
}
