package git

import (
	"runtime"
	"sync"
	"time"
)

// A mark changes whenever a file is written, replaced or given another mode, and whenever a folder gains or loses a
// name. No program can set it back. The zero mark stands for something that is missing, or must be looked at again.
type mark struct {
	changed int64 // the inode's time of change, in nanoseconds
	inode   uint64
}

// settledBy reports whether the last change lies so long before a moment that any change after it gives a new mark.
func (m mark) settledBy(moment time.Time) bool {
	// The kernel's clock for files moves in steps of up to 10 ms. Old file systems keep only seconds.
	step := 50 * time.Millisecond
	if m.changed%int64(time.Second) == 0 {
		step = 2 * time.Second
	}
	return m.changed < moment.Add(-step).UnixNano()
}

// ifSettledBy returns the mark if it can be relied on from a moment on, and else the zero mark.
func (m mark) ifSettledBy(moment time.Time) mark {
	if m.settledBy(moment) {
		return m
	}
	return mark{}
}

// stillIs reports whether a mark that was kept shows that nothing has changed.
func (m mark) stillIs(present mark) bool { return m == present && m != mark{} }

// inParallel calls do for each index below n. Most of the time goes to system calls, so all cores take a share.
func inParallel(n int, do func(i int)) {
	const fewest = 500 // for less, a thread costs more than it saves
	share := max(fewest, n/runtime.NumCPU()+1)
	var workers sync.WaitGroup
	for from := share; from < n; from += share {
		workers.Go(func() {
			for i := from; i < min(n, from+share); i++ {
				do(i)
			}
		})
	}
	for i := range min(n, share) {
		do(i)
	}
	workers.Wait()
}
