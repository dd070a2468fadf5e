package goal

import (
	"os"
	"path/filepath"

	"omh/generated/registry"
	"omh/runtime/kit/env"
)

// Upgrade removes the cache in which release 3.0.0 kept a line of each goal.
func Upgrade(w *env.Writer) error {
	_ = os.Remove(filepath.Join(registry.Goals.Dir(w.Home), ".cards.cache")) // nothing reads it, so it may stay
	return nil
}
