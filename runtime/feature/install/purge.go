package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/registry"
	"omh/runtime/core/gate"
	"omh/runtime/core/retention"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/view"
)

// A purge deletes what omh made in its home. It leaves what the user put there, and unsaved work.
type purge struct {
	worktrees []string // hold nothing unsaved, and are taken out of their repositories first
	paths     []string // files, and folders that hold nothing which must stay
}

func (p *plan) addPurge() error {
	if err := p.refuseWrongHome(); err != nil {
		return err
	}
	entries, err := os.ReadDir(p.Root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	p.purge = &purge{paths: gate.RecoveryFiles(&p.w.Reader)}
	for _, entry := range entries {
		switch place := filepath.Join(p.Root, entry.Name()); {
		case place == p.LockPath(), place == p.Binary().Root, p.isTree(place):
			// The lock goes last. The trees remove their own files, and have named the others.
		case !isRecordName(entry.Name()):
			p.keep(place)
		default:
			if err := p.purgeRecords(place); err != nil {
				return err
			}
		}
	}
	if len(p.report.KeptPaths) > 0 {
		p.report.OperatorSummary += "; what omh did not make, or holds unsaved work, stays"
	}
	return nil
}

func (p *plan) isTree(place string) bool {
	return slices.ContainsFunc(p.trees, func(tree treeStep) bool { return tree.Root == place })
}

// refuseWrongHome guards against an --omh-home or OMH_HOME that names some other folder.
func (p *plan) refuseWrongHome() error {
	user := p.env.UserHome()
	for _, precious := range append([]string{user, p.w.HermesHome}, p.report.HermesHomes...) {
		if precious != "" && disk.Within(precious, p.Root) {
			return fmt.Errorf("the omh home %s holds %s, so it is not purged; "+
				"uninstall without --purge and delete omh's files yourself", p.Root, precious)
		}
	}
	isDefault := disk.Resolve(p.Root) == filepath.Join(disk.Resolve(user), ".omh")
	if entries, _ := os.ReadDir(p.Root); len(entries) > 0 && !isDefault && !disk.Taken(p.LockPath()) {
		return fmt.Errorf("omh was never installed in %s, so it is not purged; check --omh-home and OMH_HOME", p.Root)
	}
	return nil
}

// purgeRecords plans for one of omh's entries at the top of its home.
func (p *plan) purgeRecords(top string) error {
	worktrees := git.WorktreesIn(top)
	staying, err := retention.ForeignFiles(p.w.Home, top, worktrees)
	if err != nil {
		return err
	}
	for _, worktree := range worktrees {
		switch unsaved, err := git.UnsavedWork(p.w.Context, worktree); {
		case err != nil:
			p.warn("%v", err)
		case len(unsaved) > 0:
			p.warn("the worktree %s holds unsaved work (%s); save it, then remove it with `git worktree remove`",
				worktree, view.Some(unsaved))
		default:
			p.purge.worktrees = append(p.purge.worktrees, worktree)
			continue
		}
		staying = append(staying, worktree)
	}
	p.keep(staying...)
	return p.purge.addAllBut(top, staying)
}

// addAllBut plans to delete a file or folder, apart from some paths inside it.
func (g *purge) addAllBut(place string, staying []string) error {
	if slices.Contains(staying, place) {
		return nil
	}
	inside := func(path string) bool { return strings.HasPrefix(path, place+string(filepath.Separator)) }
	if !slices.ContainsFunc(staying, inside) {
		g.paths = append(g.paths, place)
		return nil
	}
	entries, err := os.ReadDir(place)
	for _, entry := range entries {
		err = errors.Join(err, g.addAllBut(filepath.Join(place, entry.Name()), staying))
	}
	return err
}

// isRecordName reports whether omh creates an entry of that name at the top of its home, or locks one with it.
func isRecordName(name string) bool {
	if hidden, found := strings.CutPrefix(name, "."); found {
		name = strings.TrimSuffix(strings.TrimSuffix(hidden, ".lock"), ".tmp")
		if name == hidden {
			return false
		}
	}
	for _, family := range registry.All {
		if top, _, _ := strings.Cut(family.Where().Pattern, "/"); top == name {
			return true
		}
	}
	isBelow := func(file string) bool { return strings.HasPrefix(file, name+"/") }
	return slices.ContainsFunc(policy.UnlistedHomeFiles, isBelow)
}

func (p *plan) applyPurge() error {
	if p.purge == nil {
		return nil
	}
	// This looks for unsaved work again, and stops the purge if some has appeared since it was planned.
	for _, worktree := range p.purge.worktrees {
		if err := git.RemoveWorktreeAt(p.w.Context, worktree); err != nil {
			return fmt.Errorf("%s: %w", worktree, err)
		}
	}
	for _, place := range p.purge.paths {
		if err := os.RemoveAll(place); err != nil {
			return err
		}
	}
	_ = os.Remove(p.LockPath())
	if info, err := os.Lstat(p.Root); err == nil && info.IsDir() { // a link is the user's
		_ = os.Remove(p.Root) // only if it is empty
	}
	return nil
}
