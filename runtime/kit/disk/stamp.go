package disk

import (
	"io/fs"
	"strconv"
	"time"
)

// settleTime is the coarsest step in which a file system keeps the time of a write. FAT's is two seconds.
const settleTime = 2 * time.Second

// Stamp returns a short text that changes when a file is written: its mode, size and time.
// A cache may rely on it only for a file that has Settled.
func Stamp(info fs.FileInfo) string {
	const base = 36
	mode := strconv.FormatUint(uint64(info.Mode()), base)
	size := strconv.FormatInt(info.Size(), base)
	written := strconv.FormatInt(info.ModTime().UnixNano(), base)
	return mode + "-" + size + "-" + written
}

// Settled reports whether a file was written so far from now that the next write must change its Stamp.
func Settled(info fs.FileInfo) bool { return time.Since(info.ModTime()).Abs() > settleTime }
