package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// contentSettings is what git's config says about how a file becomes an object.
type contentSettings struct {
	autoCRLF bool
	// attributesFile is the user's own, for all repositories.
	attributesFile string
	// lossyFilter says that a filter other than Git LFS is defined. It may give two contents one id.
	lossyFilter bool
	// sha256 says that object ids are SHA-256 hashes, and not SHA-1.
	sha256 bool
}

func (r Repo) contentSettings(ctx context.Context) (contentSettings, error) {
	const names = `^(core\.(autocrlf|attributesfile)|filter\..*\.(clean|process)|extensions\.objectformat)$`
	out, err := r.git("config", "-z", "--get-regexp", names).output(ctx)
	if err != nil && !exitedWith(err, 1) { // 1: none is set
		return contentSettings{}, err
	}
	home, _ := os.UserHomeDir()
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	settings := contentSettings{attributesFile: filepath.Join(configHome, "git", "attributes")}
	for _, setting := range fields(out) {
		name, value, _ := strings.Cut(setting, "\n")
		switch {
		case name == "core.autocrlf":
			settings.autoCRLF = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		case name == "extensions.objectformat":
			settings.sha256 = value == "sha256"
		case name == "core.attributesfile":
			settings.attributesFile = value
			if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
				settings.attributesFile = filepath.Join(home, rest)
			}
		case !strings.HasPrefix(name, "filter.lfs."):
			settings.lossyFilter = true
		}
	}
	return settings, nil
}

// markConversions sets File.OnDisk in a repository where git converts files, so that an edit which the
// conversion undoes still changes the snapshot. A change of line ends changes a file's size, so the size is
// enough and no file is read. Only a file that passes through a filter is hashed as it stands.
func (r Repo) markConversions(ctx context.Context, s Snapshot, settings contentSettings) error {
	var filtered []string
	if settings.lossyFilter {
		const hasFilter = ":(exclude,attr:!filter)"
		out, err := r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ".", hasFilter).
			environ("GIT_LITERAL_PATHSPECS=0").output(ctx)
		if err != nil {
			return err
		}
		filtered = slices.Sorted(slices.Values(fields(out)))
	}
	var workers sync.WaitGroup
	for part := range slices.Chunk(s.files, len(s.files)/runtime.NumCPU()+1) {
		workers.Go(func() {
			for i, f := range part {
				if f.OnDisk == "" {
					_, isFiltered := slices.BinarySearch(filtered, f.Path)
					part[i].OnDisk = onDisk(filepath.Join(r.Root, f.Path), isFiltered)
				}
			}
		})
	}
	workers.Wait()
	return nil
}

func onDisk(file string, isFiltered bool) string {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if isFiltered && info.Size() <= policy.FolderFileBytes {
		if content, err := os.ReadFile(file); err == nil {
			return codec.Digest(content)
		}
	}
	return strconv.FormatInt(info.Size(), 10) + ":"
}

// mayConvert reports whether git may commit a listed file with other bytes than it has on disk.
func (r Repo) mayConvert(listed listing) bool {
	setsConversion := func(f File) bool {
		return path.Base(f.Path) == ".gitattributes" && namesConversion(filepath.Join(r.Root, f.Path))
	}
	return listed.settings.autoCRLF ||
		namesConversion(listed.settings.attributesFile) ||
		namesConversion(filepath.Join(r.CommonDir, "info", "attributes")) ||
		slices.ContainsFunc(listed.known, setsConversion) ||
		slices.ContainsFunc(listed.unsure, setsConversion)
}

// namesConversion reports whether a file of attributes sets one that converts content.
func namesConversion(file string) bool {
	content, _ := disk.Head(file, policy.FolderFileBytes)
	for word := range strings.FieldsSeq(string(content)) {
		switch name, _, _ := strings.Cut(word, "="); name {
		case "text", "eol", "crlf", "filter", "ident", "working-tree-encoding":
			return true
		}
	}
	return false
}
