package upgrade_test

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/tests/harness"
)

// fixtureRoot is the folder in which testdata/make-3.0.0.sh made the archive.
const fixtureRoot = "/tmp/omh-fixture"

// An oldUser has the home and the project that omh 3.0.0 left, and what that release said of them.
type oldUser struct {
	*harness.User
	root string
}

func newOldUser(t *testing.T) oldUser {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the home was made on Linux, and holds digests of its paths")
	}
	u := oldUser{harness.NewUser(t), disk.Resolve(t.TempDir())}
	u.Home, u.Dir = filepath.Join(u.root, "home"), filepath.Join(u.root, "project")
	u.Env = append(harness.Environment(u.Home, u.Bin), "OMH_NOW=2027-01-02T08:05:00Z", "OMH_OUTPUT=json")
	u.unpack("testdata/home-3.0.0.tar.gz")
	return u
}

// mover rewrites the archive's paths, and the digests by which omh knows a folder.
func (u oldUser) mover() *strings.Replacer {
	pairs := []string{fixtureRoot, u.root}
	for _, folder := range []string{"/project", "/project/.git"} {
		for _, digits := range []int{32, 24} {
			pairs = append(pairs, codec.Digest(fixtureRoot + folder)[:digits], codec.Digest(u.root + folder)[:digits])
		}
	}
	return strings.NewReplacer(pairs...)
}

func (u oldUser) unpack(archive string) {
	file, err := os.Open(archive)
	u.Must(err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	u.Must(err)
	entries, move := tar.NewReader(unzipped), u.mover()
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		u.Must(err)
		path := filepath.Join(u.root, move.Replace(entry.Name))
		if entry.Typeflag == tar.TypeDir {
			u.Must(os.MkdirAll(path, 0o700))
			continue
		}
		data, err := io.ReadAll(entries)
		u.Must(err)
		u.Must(os.WriteFile(path, []byte(move.Replace(string(data))), 0o600))
	}
}

// An answer is the JSON that a command printed.
type answer struct {
	t     testing.TB
	value any
}

func (u oldUser) parse(text string) answer {
	u.T.Helper()
	a := answer{t: u.T}
	u.Must(json.Unmarshal([]byte(text), &a.value))
	return a
}

// said returns what 3.0.0 answered when the archive was made.
func (u oldUser) said(name string) answer {
	u.T.Helper()
	data, err := os.ReadFile(filepath.Join(u.root, "said", name+".json"))
	u.Must(err)
	return u.parse(string(data))
}

func (u oldUser) omh(args ...string) answer {
	u.T.Helper()
	result := u.Run("", args...)
	if result.Code != 0 {
		u.T.Fatalf("%v: exit %d: %s%s", args, result.Code, result.Stderr, result.Stdout)
	}
	return u.parse(result.Stdout)
}

func (a answer) at(path string) string {
	a.t.Helper()
	text, found := harness.ValueAt(a.value, path)
	if !found {
		a.t.Fatalf("there is no %s in %v", path, a.value)
	}
	return text
}

func (a answer) has(path, want string) answer {
	a.t.Helper()
	if got := a.at(path); got != want {
		a.t.Errorf("%s is %s, want %s", path, got, want)
	}
	return a
}

func (a answer) agreesWith(old answer, paths ...string) {
	a.t.Helper()
	for _, path := range paths {
		a.has(path, old.at(path))
	}
}
