package retention

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/kit/env"
)

// addTrees judges what is kept about each working tree. A tree on a disk that is not mounted
// looks gone too, which is why it must also have been idle for the whole window.
func (p *Plan) addTrees() {
	const kind = "working_tree"
	p.kinds = append(p.kinds, kind)
	keys, err := registry.TreeMemories.Keys(p.Home)
	if err != nil {
		p.errors = append(p.errors, err.Error())
	}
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
		p.items = append(p.items, &item{
			RetentionItem: record.RetentionItem{Kind: kind, ID: key, Path: dir, State: "deleted", Reason: p.young(lastChange(dir))},
			why:           memory.Root + " is gone",
			remove:        func(*env.Writer) error { return os.RemoveAll(dir) },
		})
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
