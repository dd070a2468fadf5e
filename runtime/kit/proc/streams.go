package proc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// streams carries a program's standard streams. os/exec could copy them, but
// its Wait returns only when every process that inherited a pipe has closed it,
// and its WaitDelay drops output when the receiving writer is slow.
type streams struct {
	stdout, stderr *stream
	input          io.Reader
	inputPipe      *os.File
	childEnds      []*os.File
	closed         chan struct{}
}

// stream is one output. It has no pipe when the program writes to a file itself.
type stream struct {
	pipe    *os.File
	capture capture
	sink    io.Writer
	sinks   *sync.Mutex // shared by both outputs
	err     error
}

// Write never fails: a program must not block because its reader went away.
func (s *stream) Write(p []byte) (int, error) {
	s.capture.add(p)
	if s.sink != nil && s.err == nil {
		s.sinks.Lock()
		defer s.sinks.Unlock()
		if _, err := s.sink.Write(p); err != nil {
			s.err = fmt.Errorf("passing on output: %w", err)
		}
	}
	return len(p), nil
}

func connect(cmd *exec.Cmd, c Command) (*streams, error) {
	kept := capture{limit: max(0, cmp.Or(c.MaxOutput, DefaultMaxOutput)), tail: c.KeepTail}
	sinks := new(sync.Mutex)
	s := &streams{
		stdout: &stream{capture: kept, sink: c.Stdout, sinks: sinks},
		stderr: &stream{capture: kept, sink: c.Stderr, sinks: sinks},
		closed: make(chan struct{}),
	}
	err := errors.Join(
		s.connectInput(&cmd.Stdin, c.Stdin),
		s.connectOutput(&cmd.Stdout, s.stdout),
		s.connectOutput(&cmd.Stderr, s.stderr),
	)
	if err != nil {
		s.abandon()
		return nil, err
	}
	return s, nil
}

func (s *streams) connectInput(child *io.Reader, input io.Reader) error {
	if _, isFile := input.(*os.File); isFile || input == nil {
		*child = input
		return nil
	}
	r, w, err := os.Pipe()
	*child = r
	s.input, s.inputPipe = input, w
	s.childEnds = append(s.childEnds, r)
	return err
}

func (s *streams) connectOutput(child *io.Writer, out *stream) error {
	if _, isFile := out.sink.(*os.File); out.capture.limit == 0 && (isFile || out.sink == nil) {
		*child = out.sink
		return nil
	}
	r, w, err := os.Pipe()
	*child, out.pipe = w, r
	s.childEnds = append(s.childEnds, w)
	return err
}

// begin starts copying, once the program holds its ends of the pipes.
func (s *streams) begin() {
	closeAll(s.childEnds...)
	if s.inputPipe != nil {
		go func() {
			_, _ = io.Copy(s.inputPipe, s.input) // A program need not read its input.
			closeAll(s.inputPipe)
		}()
	}
	var readers sync.WaitGroup
	for _, out := range []*stream{s.stdout, s.stderr} {
		if out.pipe != nil {
			readers.Go(func() { copyPipe(out, out.pipe) })
		}
	}
	go func() {
		readers.Wait()
		close(s.closed)
	}()
}

// closeWithin reports whether both outputs reach their end in time.
func (s *streams) closeWithin(d time.Duration) bool {
	select {
	case <-s.closed:
		return true
	case <-time.After(d):
		return false
	}
}

// finish delivers what is already in the pipes and waits for no more.
func (s *streams) finish() error {
	for _, out := range []*stream{s.stdout, s.stderr} {
		if out.pipe != nil {
			_ = out.pipe.SetReadDeadline(time.Now()) // See copyPipe.
		}
	}
	<-s.closed
	closeAll(s.inputPipe, s.stdout.pipe, s.stderr.pipe)
	return cmp.Or(s.stdout.err, s.stderr.err)
}

// abandon closes the pipes of a program that did not start.
func (s *streams) abandon() {
	closeAll(s.childEnds...)
	closeAll(s.inputPipe, s.stdout.pipe, s.stderr.pipe)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // Nil and closed files are fine, and pipes hold nothing to flush.
	}
}
