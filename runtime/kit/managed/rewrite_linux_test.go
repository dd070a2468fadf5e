package managed

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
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

// readableBy is an access list, as the kernel stores it, that lets one more user read and the group not.
func readableBy(user uint32) string {
	const nobody = ^uint32(0)
	list := binary.LittleEndian.AppendUint32(nil, 2)
	entries := [][3]uint32{
		{0x01, 6, nobody}, {0x02, 4, user}, {0x04, 0, nobody}, {0x10, 4, nobody}, {0x20, 0, nobody},
	}
	for _, entry := range entries {
		list = binary.LittleEndian.AppendUint32(list, entry[0]|entry[1]<<16)
		list = binary.LittleEndian.AppendUint32(list, entry[2])
	}
	return string(list)
}

func setAttribute(t *testing.T, path, name, value string) {
	if err := unix.Setxattr(path, name, []byte(value), 0); err != nil {
		t.Skip("this file system has no such attribute:", err)
	}
}

func attribute(path, name string) string {
	buffer := make([]byte, 256)
	size, _ := unix.Getxattr(path, name, buffer)
	return string(buffer[:max(size, 0)])
}

func TestAttributesSurviveOneRename(t *testing.T) {
	c := newConfig(t)
	attributes := map[string]string{accessList: readableBy(1234), "user.note": "mine"}
	for name, value := range attributes {
		setAttribute(t, c.Path, name, value)
	}
	before := must(os.Stat(c.Path))
	ok(t, must(c.Plan(register("/omh"))).Apply())
	for name, value := range attributes {
		if got := attribute(c.Path, name); got != value {
			t.Errorf("%s is %q", name, got)
		}
	}
	if after := must(os.Stat(c.Path)); os.SameFile(before, after) || after.Mode() != before.Mode() {
		t.Errorf("written in place, or the mode is now %v", after.Mode())
	}
}

func TestTheFoldersAccessListIsNotPickedUp(t *testing.T) {
	c := newConfig(t)
	setAttribute(t, filepath.Dir(c.Path), "system.posix_acl_default", readableBy(1234))
	ok(t, must(c.Plan(register("/omh"))).Apply())
	if attribute(c.Path, accessList) != "" {
		t.Error("another user can now read the config")
	}
}

func TestAHardLinkSeesTheEditAndItsUndoing(t *testing.T) {
	c := newConfig(t)
	other := filepath.Join(t.TempDir(), "dotfile")
	ok(t, os.Link(c.Path, other))
	change := must(c.Plan(register("/omh")))
	ok(t, change.Apply())
	holds(t, other, string(change.after))
	ok(t, must(c.Plan(revert)).Apply())
	holds(t, other, userConfig)
	holds(t, c.Path, userConfig)
}
