package store

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func TestALockExcludesOthersAndLeavesNothing(t *testing.T) {
	home := t.TempDir()
	var holders atomic.Int32
	var all sync.WaitGroup
	contend := func() {
		for range 50 {
			unlock, err := Lock(filepath.Join(home, "goals", "a", "goal.json"))
			if err != nil {
				t.Error(err)
				return
			}
			if holders.Add(1) != 1 {
				t.Error("two hold the lock")
			}
			_, _ = os.ReadDir(home) // long enough for another to come
			holders.Add(-1)
			unlock()
		}
	}
	contend()
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	for range 8 {
		all.Go(contend)
	}
	all.Wait()
}
