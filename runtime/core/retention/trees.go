package retention

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/host/git"
	"omh/runtime/kit/env"
)

// addTrees judges what is kept about each working tree. A tree on a disk that is not mounted
// looks gone too, which is why it must also have been idle for the whole window.
func (p *Plan) addTrees() {
	const kind = vocab.RetentionKindWorkingTree
	p.kinds = append(p.kinds, kind)
	keys, err := registry.TreeMemories.Keys(p.Home)
	p.noteError(err)
	for _, key := range keys {
		memory, err := registry.TreeMemories.Get(p.Home, key)
		if err != nil {
			continue // nothing says whose it is
		}
		if _, err := os.Lstat(memory.Root); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		path, _ := registry.TreeMemories.Path(p.Home, key) // it has just been read
		dir := filepath.Dir(path)
		it := &item{why: memory.Root + " is gone", remove: func(*env.Writer) error { return os.RemoveAll(dir) }}
		it.RetentionItem = record.RetentionItem{Kind: kind, ID: key, Path: dir, State: string(vocab.KeptStateDeleted)}
		it.Reason = p.tooYoung(lastChange(dir))
		if foreign, err := ForeignFiles(p.Home, dir, nil); err != nil {
			it.Reason = err.Error()
		} else if len(foreign) > 0 {
			it.Reason = "it holds " + foreign[0] + ", which omh did not write"
		}
		if worktrees := git.WorktreesIn(dir); len(worktrees) > 0 {
			it.Reason = "it holds the worktree " + worktrees[0]
		}
		p.items = append(p.items, it)
	}
}

func lastChange(dir string) (latest time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}
