// Package disk owns the questions about what a path names: whether anything is there,
// where its links lead, and which folder holds it. It changes nothing.
package disk

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Exists reports whether path leads to something. A dangling link does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Taken reports whether anything has that name, even a dangling link.
func Taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Unused returns stem+ending, with a number between them if that is taken.
func Unused(stem, ending string) string {
	path := stem + ending
	for n := 2; Taken(path); n++ {
		path = stem + "-" + strconv.Itoa(n) + ending
	}
	return path
}

// Resolve follows the symbolic links in as much of path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// Same reports whether two paths lead to one place, which need not exist.
func Same(a, b string) bool { return Resolve(a) == Resolve(b) }

// Within reports whether path leads to dir or below it.
func Within(path, dir string) bool {
	rel, err := filepath.Rel(Resolve(dir), Resolve(path))
	return err == nil && filepath.IsLocal(rel)
}

// Open is os.Open, except that a pipe in a file's place cannot hang us. It also takes four system calls fewer.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Head reads up to limit bytes of a regular file. It looks before it opens, because
// opening a device can set it off.
func Head(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, min(info.Size(), limit)+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, limit))
	return content.Bytes(), err
}
