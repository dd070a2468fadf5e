package workspace

import "golang.org/x/sys/unix"

// neverRead is the time, in seconds, of what has been neither read nor written since markUnread.
const neverRead = 1_000_000_000

func markUnread(path string) error {
	return unix.Lutimes(path, []unix.Timeval{{Sec: neverRead}, {Sec: neverRead}})
}

// wasRead is also true for what was written or removed.
func wasRead(path string) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) != nil || stat.Atim.Sec != neverRead || stat.Mtim.Sec != neverRead
}
