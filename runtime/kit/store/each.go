package store

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	parallelFrom = 12  // the number of keys at which reading on every core repays starting the threads
	batch        = 256 // how many results are held at a time
)

// Each yields what read returns for each key, in the keys' order. Many keys are read on every core at once.
func Each[T any](keys []string, read func(key string) T) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for keys := range slices.Chunk(keys, batch) {
			for i, result := range readAll(keys, read) {
				if !yield(keys[i], result) {
					return
				}
			}
		}
	}
}

func readAll[T any](keys []string, read func(string) T) []T {
	results := make([]T, len(keys))
	var taken atomic.Int64
	work := func() {
		// The last keys are the newest, and the likeliest to wait for git, so they start first.
		for i := len(keys) - int(taken.Add(1)); i >= 0; i = len(keys) - int(taken.Add(1)) {
			results[i] = read(keys[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(keys)/parallelFrom) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return results
}
