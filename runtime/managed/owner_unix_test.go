//go:build unix

package managed

import (
	"os"
	"syscall"
	"testing"
)

func TestOwnerSurvives(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	c := newConfig(t)
	ok(t, os.Chown(c.Path, 1234, 5678))
	ok(t, must(c.Plan(register("/omh"))).Apply())
	if stat := must(os.Stat(c.Path)).Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 {
		t.Fatalf("owner is %d:%d", stat.Uid, stat.Gid)
	}
}
