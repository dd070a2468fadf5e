package env

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"omh/runtime/kit/codec"
)

// Abs returns the absolute form of a path that the caller gave.
func (r *Reader) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.Dir, path)
}

// Open opens a file that the caller named, where "-" is standard input.
func (r *Reader) Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(r.Stdin), nil
	}
	file, err := os.Open(r.Abs(path))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; check the path", err)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ReadText returns the text of a file that the caller named, within the input limit.
func (r *Reader) ReadText(path string) (string, error) {
	file, err := r.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := codec.ReadText(file, r.InputLimit)
	return text, about(path, err)
}

// ReadJSON strictly decodes a file that the caller named into a record, and admits it
// as it would an argument: secrets are redacted and every field is checked.
func (r *Reader) ReadJSON(path string, into codec.Record) error {
	text, err := r.ReadText(path)
	if err != nil {
		return err
	}
	err = codec.Parse([]byte(text), into)
	if err == nil {
		err = codec.Admit(into)
	}
	return about(path, err)
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	if path == "-" {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}
