package harness

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// Must ends the test on an error.
func (u *User) Must(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatal(err)
	}
}

// OK runs omh and requires exit 0.
func (u *User) OK(args ...string) {
	u.T.Helper()
	if r := u.Run("", args...); r.Code != 0 {
		u.T.Fatalf("omh %s: exit %d\n%s%s", strings.Join(args, " "), r.Code, r.Stderr, r.Stdout)
	}
}

// Refuses runs omh and requires exit 2, with a message that holds cause.
func (u *User) Refuses(cause string, args ...string) {
	u.T.Helper()
	if r := u.Run("", args...); r.Code != 2 || !strings.Contains(r.Stderr, cause) {
		u.T.Fatalf("omh %s was not refused for %q: %+v", strings.Join(args, " "), cause, r)
	}
}

// Write creates a file, which can be run, and its folders. A relative path starts at the working directory.
func (u *User) Write(path, text string) {
	u.T.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.Dir, path)
	}
	u.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.Must(os.WriteFile(path, []byte(text), 0o755))
}

// Git runs git in the working directory, and returns its trimmed output.
func (u *User) Git(args ...string) string {
	u.T.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.T.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// repoCommands make a folder a repository, with its files committed.
var repoCommands = []string{"init -q -b main", "add -A", "commit -q --allow-empty -m start"}

// InitRepo makes the working directory a git repository, with its files committed.
func (u *User) InitRepo() {
	u.T.Helper()
	for _, command := range repoCommands {
		u.Git(strings.Fields(command)...)
	}
}

// Stored returns a file below the user's home that has text in its name or its content, or "".
func (u *User) Stored(text string) string {
	u.T.Helper()
	path, err := holder(u.Home, text)
	u.Must(err)
	return path
}

func holder(dir, text string) (found string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		if strings.Contains(path+string(content), text) {
			found = path
			return fs.SkipAll
		}
		return err
	})
	return found, err
}

// Store returns the user's omh home.
func (u *User) Store() store.Reader { return store.Reader{Root: filepath.Join(u.Home, ".omh")} }

// Writer returns what a handler would be given, for a test that calls an area without the binary.
func (u *User) Writer() *env.Writer {
	r := env.Reader{Context: u.T.Context(), Now: time.Now(), Home: u.Store(),
		HermesHome: filepath.Join(u.Home, ".hermes"), Dir: u.Dir}
	return &env.Writer{Reader: r, Store: store.Writer{Reader: r.Home}}
}
