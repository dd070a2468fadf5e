package store

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A Ledger is a family of append-only JSONL files whose lines are records of type T.
// A ledger that was never written reads as empty.
type Ledger[T any] struct{ Layout }

const (
	maxLine   = 4 << 20  // far above any record; it bounds memory on a damaged file
	maxFaults = 100      // for one file
	blockSize = 16 << 10 // how much is read at a time
)

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// Scan passes each readable record to visit, oldest first, in bounded memory.
func (l Ledger[T]) Scan(r Reader, key string, visit func(*T)) []*Fault {
	return l.From(r, key, 0, func(_ int64, value *T) bool {
		visit(value)
		return true
	})
}

// From is Scan from a byte offset at which a line starts, until visit returns false. It
// gives each record's own offset, which an index can keep for as long as the file only grows.
func (l Ledger[T]) From(r Reader, key string, offset int64, visit func(offset int64, value *T) bool) []*Fault {
	return l.lines(r, key, func(file *os.File) (int64, error) { return file.Seek(offset, io.SeekStart) }, nil, visit)
}

// Visit implements Family.
func (l Ledger[T]) Visit(r Reader, key string, visit func(codec.Record)) []*Fault {
	return l.Scan(r, key, func(value *T) { visit(any(value).(codec.Record)) })
}

// All returns every readable record, oldest first.
func (l Ledger[T]) All(r Reader, key string) (values []*T, faults []*Fault) {
	faults = l.Scan(r, key, func(value *T) { values = append(values, value) })
	return values, faults
}

// Tail returns the last n readable records, oldest first, at a cost that does not grow with the file.
func (l Ledger[T]) Tail(r Reader, key string, n int) (values []*T, faults []*Fault) {
	// Fragments and blank lines take up some of the last lines, so look further back until n records are found.
	for lines := n + 1; len(values) < n; lines *= 4 {
		var start int64
		seek := func(file *os.File) (_ int64, err error) {
			start, err = seekLastLines(file, lines)
			return start, err
		}
		values, faults = l.collect(r, key, seek, nil)
		if start == 0 || Unreadable(faults) != nil {
			break
		}
	}
	return values[max(0, len(values)-n):], faults
}

// Mentioning returns the records in which some string is exactly id, oldest first. It decodes
// no other line, so it is many times quicker than Scan. JSON must spell id without escapes.
func (l Ledger[T]) Mentioning(r Reader, key, id string) (values []*T, faults []*Fault) {
	start := func(*os.File) (int64, error) { return 0, nil }
	return l.collect(r, key, start, []byte(`"`+id+`"`))
}

// A seeker moves a file to where reading starts, and returns that offset.
type seeker func(*os.File) (int64, error)

func (l Ledger[T]) collect(r Reader, key string, seek seeker, mark []byte) (values []*T, faults []*Fault) {
	faults = l.lines(r, key, seek, mark, func(_ int64, value *T) bool {
		values = append(values, value)
		return true
	})
	return values, faults
}

// lines decodes the lines of a ledger that contain mark, from where seek leaves the file.
func (l Ledger[T]) lines(r Reader, key string, seek seeker, mark []byte, visit func(int64, *T) bool) (faults []*Fault) {
	path, err := l.Path(r, key)
	if err != nil {
		return []*Fault{{Path: l.Pattern, Err: err}}
	}
	file, err := disk.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []*Fault{{Path: path, Err: cause(err)}}
	}
	defer file.Close()
	start, err := seek(file)
	if err != nil {
		return []*Fault{{Path: path, Err: cause(err)}}
	}
	offset, next := start, start
	scanner := bufio.NewScanner(file)
	buffer := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(buffer)
	scanner.Buffer(buffer[:], maxLine)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		offset, next = next, next+int64(advance)
		return advance, line, err
	})
	for number := 1; scanner.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 || !bytes.Contains(line, mark) {
			continue
		}
		value := new(T)
		err := codec.DecodeStored(line, any(value).(codec.Record))
		if err == nil && !visit(offset, value) {
			break
		}
		if err != nil && (len(faults) < maxFaults || errors.Is(err, codec.ErrNewer) && Unreadable(faults) == nil) {
			fault := &Fault{Path: path, Line: number, Err: err}
			if start > 0 {
				fault.Line = 0
			}
			faults = append(faults, fault)
		}
	}
	if err := scanner.Err(); err != nil {
		failure := &fs.PathError{Op: "read", Path: filepath.Base(path), Err: cause(err)}
		faults = append(faults, &Fault{Path: path, Err: failure})
	}
	return faults
}

// seekLastLines moves to the start of the last n lines and returns that offset.
func seekLastLines(file *os.File, n int) (int64, error) {
	end, err := file.Seek(0, io.SeekEnd)
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for end > 0 && err == nil {
		start := max(0, end-blockSize)
		part := block[:end-start]
		_, err = file.ReadAt(part, start)
		for i := bytes.LastIndexByte(part, '\n'); i >= 0; i = bytes.LastIndexByte(part[:i], '\n') {
			n--
			if n < 0 {
				return file.Seek(start+int64(i)+1, io.SeekStart)
			}
		}
		end = start
	}
	if err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekStart)
}

// Unreadable returns the first fault that may hide a real record, as opposed to the
// fragment of a write that was never acknowledged. No decision should rest on such a ledger.
func Unreadable(faults []*Fault) error {
	for _, fault := range faults {
		_, readFailed := errors.AsType[*fs.PathError](fault.Err)
		if readFailed || errors.Is(fault, codec.ErrNewer) || errors.Is(fault, fs.ErrPermission) {
			return fault
		}
	}
	return nil
}

// Append adds records, all or none, and returns once they are on disk.
func (l Ledger[T]) Append(w Writer, key string, values ...*T) error {
	return l.Decide(w, key, func() ([]*T, error) { return values, nil })
}

// Decide appends what decide returns, if anything. The ledger is locked meanwhile, so no other process can add a
// record that decide could not read.
func (l Ledger[T]) Decide(w Writer, key string, decide func() ([]*T, error)) error {
	return l.locked(w, key, func(path string) error {
		values, err := decide()
		if err != nil {
			return err
		}
		return l.write(w, path, values)
	})
}

// Extend is Decide for a decision that rests on the whole history.
func (l Ledger[T]) Extend(w Writer, key string, decide func(history []*T) ([]*T, error)) error {
	return l.Decide(w, key, func() ([]*T, error) {
		history, faults := l.All(w.Reader, key)
		if err := Unreadable(faults); err != nil {
			return nil, err
		}
		return decide(history)
	})
}

func (l Ledger[T]) write(w Writer, path string, values []*T) error {
	var data []byte
	for _, value := range values {
		line, err := l.encode(value, maxLine)
		if err != nil {
			return err
		}
		data = append(data, line...)
	}
	if len(data) == 0 {
		return nil
	}
	isNew := missing(path)
	from, to, err := appendLines(path, data)
	if err != nil {
		if isNew {
			_ = os.Remove(path)
		}
		return cannotWrite(path, err)
	}
	w.appended(path, from, to)
	return nil
}

// appendLines ends a torn last line first, so that it cannot swallow the new one, and
// takes back a write that fails part of the way. It returns the file's size before and after.
func appendLines(path string, data []byte) (from, to int64, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, fileMode)
	if err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	last := []byte{'\n'}
	from, err = file.Seek(0, io.SeekEnd)
	if err == nil && from > 0 {
		_, err = file.ReadAt(last, from-1)
	}
	if err != nil {
		return 0, 0, err
	}
	if last[0] != '\n' {
		data = append([]byte{'\n'}, data...)
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		return 0, 0, errors.Join(err, file.Truncate(from))
	}
	if from == 0 {
		err = syncDir(filepath.Dir(path))
	}
	return from, from + int64(len(data)), err
}
