package managed

import (
	"bytes"
	"io"
	"io/fs"
	"os"

	"omh/runtime/kit/disk"
)

// A File is one file that a tree should hold.
type File struct {
	Path string // relative to the root, with forward slashes
	// The content is Data, or else that of the file Source: in Bundle, or on disk if there is none.
	// Only a file on disk may be larger than 1 MiB.
	Data       []byte
	Source     string
	Bundle     fs.FS
	Executable bool
}

func (f File) onDisk() bool { return f.Source != "" && f.Bundle == nil }

// Read returns the content.
func (f File) Read() ([]byte, error) {
	switch {
	case f.Source == "":
		return f.Data, nil
	case f.Bundle != nil:
		return fs.ReadFile(f.Bundle, f.Source)
	}
	return os.ReadFile(f.Source)
}

// WriteTo writes the content. A file on disk is copied without being held in memory.
func (f File) WriteTo(out io.Writer) (int64, error) {
	if !f.onDisk() {
		data, err := f.Read()
		if err != nil {
			return 0, err
		}
		return bytes.NewReader(data).WriteTo(out)
	}
	in, err := disk.Open(f.Source)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	return io.Copy(out, in)
}

func (f File) digest() (string, error) {
	if f.onDisk() {
		return digestOfFile(f.Source)
	}
	data, err := f.Read()
	return Digest(data), err
}

// creator returns a function that creates an empty file at name, with the mode that f is to have.
func (f File) creator(name string) func(string) (*os.File, error) {
	mode := fs.FileMode(0o644)
	if f.Executable {
		mode = 0o755
	}
	return func(string) (*os.File, error) {
		_ = os.Remove(name) // left by a kill
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
}
