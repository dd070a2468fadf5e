//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"omh/runtime/kit/disk"
)

func TestAProjectNeverBeginsInASharedFolderOrTheHome(t *testing.T) {
	top := disk.Resolve(t.TempDir())
	t.Setenv("HOME", filepath.Join(top, "home"))
	for name, want := range map[string]string{"own": "own", "home": "home/work", "shared": "shared/work"} {
		for _, dir := range []string{"work", ChecksFile} {
			if err := os.MkdirAll(filepath.Join(top, name, dir), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		_ = os.Chmod(filepath.Join(top, "shared"), 0o700|fs.ModeSticky)
		if got := projectAround(filepath.Join(top, name, "work")); got != filepath.Join(top, want) {
			t.Errorf("below %s: %s", name, got)
		}
	}
}
