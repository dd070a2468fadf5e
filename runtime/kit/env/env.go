// Package env is everything that an operation's handler is given besides its arguments.
package env

import (
	"context"
	"errors"
	"io"
	"time"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// A Surface is a way of reaching an operation.
type Surface uint8

// The surfaces. An operation's table row holds a set of them.
const (
	CLI Surface = 1 << iota
	Plugin
	MCP
	Hook
	Slash // typed by a person in a Hermes chat
)

// A Reader is what a read operation gets. It offers no way to change the store.
type Reader struct {
	Context    context.Context
	Now        time.Time
	Home       store.Reader // the omh home
	HermesHome string
	Dir        string // the caller's working directory
	Project    bool   // --scope project: both homes are below Dir
	Surface    Surface
	Session    string // the Hermes session, on the plugin's surfaces
	InputLimit int    // in bytes, for any one input

	Stdin          io.Reader
	Stdout, Stderr io.Writer // Stdout is for servers and for the output of a child; results are returned
	Interactive    bool      // a person at a terminal can answer a question on Stderr
	JSON           bool      // the result will be printed as JSON, so nothing else may go to Stdout
	// Emit shows a result now, for an operation that gives several.
	Emit func(codec.Record) error
}

// A Writer is what a write or spawn operation gets.
type Writer struct {
	Reader
	Store store.Writer
	// Guard is the caller's --expected-revision and --mutation-id, ready for a Doc.
	Guard store.Guard
}

// ErrNegative is returned beside a result whose verdict is no. The result is shown and
// the exit code is 1. Any other error is a refusal: no result, and exit code 2.
var ErrNegative = errors.New("the verdict is negative")

// ErrPartWay marks the one kind of refusal after which something has changed.
var ErrPartWay = errors.New("the command stopped part-way")

// Verdict returns ErrNegative unless ok.
func Verdict(ok bool) error {
	if ok {
		return nil
	}
	return ErrNegative
}

// Clock returns a clock that runs on from Now, for an operation that outlasts a moment.
// It follows the wall clock, which keeps counting while the machine sleeps.
func (r *Reader) Clock() func() time.Time {
	offset := time.Until(r.Now.Round(0))
	return func() time.Time { return time.Now().Add(offset) }
}

// Stamp returns Now as records spell it.
func (r *Reader) Stamp() codec.Time { return codec.At(r.Now) }
