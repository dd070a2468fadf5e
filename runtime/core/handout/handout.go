// Package handout carries the result of `omh verify run` out of a host's sandbox.
//
// A command in Codex's sandbox cannot write the omh home, and a hook must not run a project's code. So the command
// leaves its result in the temporary folder, and the next hook of the same session stores it.
package handout

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/verdict"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/store"
)

// Expect makes the folder for the results of w's session. A hook calls it before each command, and a command that
// finds the folder knows that a hook will look in it. A sandbox with another temporary folder does not find it.
func Expect(w *env.Writer) { _ = os.Mkdir(folder(&w.Reader, w.Session), 0o700) }

// Finish removes that folder at the end of a turn, unless something is still in it.
func Finish(w *env.Writer) {
	if place := folder(&w.Reader, w.Session); isPrivateFolder(place) {
		_ = os.Remove(place)
	}
}

func folder(r *env.Reader, session string) string {
	return filepath.Join(os.TempDir(), policy.Name+"-results-"+codec.Digest(r.Home.Root + "\x00" + session)[:24])
}

// Folder returns where a command must leave its result. It is "" if the command can write the omh home
// itself, or if no hook expects a result from it.
func Folder(r *env.Reader) string {
	for _, host := range policy.AgentHosts {
		for _, variable := range host.SessionVariables {
			place := folder(r, os.Getenv(variable))
			if os.Getenv(variable) != "" && isPrivateFolder(place) && managed.CheckWritable(r.Home.Root) != nil {
				return place
			}
		}
	}
	return ""
}

// Leave puts a run of the checks in the place that [Folder] gave.
func Leave(r *env.Reader, place string, run *record.VerifyRun) error {
	data, err := codec.Encode(&record.HandedOutRun{Dir: r.Dir, Run: *run})
	if err != nil {
		return err
	}
	// The turn may have ended while the checks ran in the background.
	if err := os.Mkdir(place, 0o700); err != nil && !isPrivateFolder(place) {
		return fmt.Errorf("the checks ran, but this sandbox lets omh write neither its home nor %s, so the result "+
			"is not recorded; run the command outside the sandbox", place)
	}
	name := fmt.Sprintf("%020d-%s.json", r.Clock()().UnixNano(), codec.RandomHex(4)) // sorts by time
	return store.Replacement{Path: filepath.Join(place, name)}.Write(bytes.NewReader(data))
}

// Collect stores the runs that the commands of w's session have left, oldest first.
func Collect(w *env.Writer) error {
	place := folder(&w.Reader, w.Session)
	if !isPrivateFolder(place) {
		return nil
	}
	entries, err := os.ReadDir(place)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			err = errors.Join(err, collect(w, filepath.Join(place, entry.Name())))
		}
	}
	return err
}

func collect(w *env.Writer, path string) error {
	data, err := disk.Head(path, policy.HostEventBytes)
	// Of two hooks that run at once, the one that removes the file stores it.
	if os.Remove(path) != nil {
		return nil //nolint:nilerr // The other hook has it.
	}
	var left record.HandedOutRun
	if err == nil {
		err = codec.Decode(data, &left)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return verdict.Store(w, left.Dir, &left.Run)
}
