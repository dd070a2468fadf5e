package managed

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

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

func (f File) open() (io.ReadCloser, error) {
	switch {
	case f.Source == "":
		return io.NopCloser(bytes.NewReader(f.Data)), nil
	case f.Bundle != nil:
		return f.Bundle.Open(f.Source)
	}
	return disk.Open(f.Source)
}

// Read returns the content, which lasts until the buffer is used again.
func (f File) Read(buffer *bytes.Buffer) ([]byte, error) {
	content, err := f.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	buffer.Reset()
	_, err = buffer.ReadFrom(content)
	return buffer.Bytes(), err
}

func (f File) writeNew(name string) error {
	mode := fs.FileMode(0o644)
	if f.Executable {
		mode = 0o755
	}
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(f.copyTo(out), out.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}

func (f File) copyTo(out *os.File) error {
	if !f.onDisk() {
		data, err := f.Read(bytes.NewBuffer(make([]byte, 0, 8<<10)))
		if err == nil {
			_, err = out.Write(data)
		}
		return err
	}
	in, err := os.Open(f.Source)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat() // first, so that a source that changes meanwhile does not lend its new stamp
	if err == nil {
		_, err = io.Copy(out, in)
	}
	if err == nil {
		_ = os.Chtimes(out.Name(), time.Time{}, info.ModTime()) // without it, comparing is only slower
	}
	return err
}
