//go:build unix

package mishaps

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"omh/runtime/kit/operation"
)

// tryFailingPartWay makes each file that a command writes fail in turn, as when the disk fills between two of them.
func (s *step) tryFailingPartWay() {
	if s.op.Effect == operation.Read {
		return
	}
	worked := s.try("nothing", s.args, nil)
	files := slices.DeleteFunc(worked.changed, func(path string) bool {
		return !worked.after[path].mode.IsRegular() || !strings.HasPrefix(filepath.Ext(path), ".json")
	})
	for i, path := range files {
		if len(worked.changed) == 1 || !s.sampled(i, 2) {
			continue
		}
		// A document is written through one temporary name, and a ledger under its lock.
		dir, name := filepath.Split(path)
		obstacle := filepath.Join(dir,
			"."+name+map[string]string{".json": ".tmp", ".jsonl": ".lock"}[filepath.Ext(name)])
		s.try("no way to write "+name, s.args,
			func(*exec.Cmd) { must(s.T, os.MkdirAll(filepath.Join(obstacle, "x"), 0o700)) })
	}
}
