package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
	// files are those from which git takes its settings and the user's own rules. Some may not exist.
	files []string
}

func (r Repo) contentSettings(ctx context.Context) (contentSettings, error) {
	out, err := r.git("config", "-z", "--show-origin", "--list").output(ctx)
	if err != nil {
		return contentSettings{}, err
	}
	home, _ := os.UserHomeDir()
	expand := func(path string) string {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			return filepath.Join(home, rest)
		}
		return path
	}
	configFolder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	excludesFile := filepath.Join(configFolder, "ignore")
	settings := contentSettings{
		attributesFile: filepath.Join(configFolder, "attributes"),
		files: []string{
			cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
			cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
			filepath.Join(configFolder, "config"),
		},
	}
	for pairs := fields(out); len(pairs) >= 2; pairs = pairs[2:] {
		origin, inFile := strings.CutPrefix(pairs[0], "file:")
		if inFile && !slices.Contains(settings.files, origin) {
			settings.files = append(settings.files, origin)
		}
		name, value, _ := strings.Cut(pairs[1], "\n")
		switch {
		case name == "core.autocrlf":
			settings.autoCRLF = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		case name == "extensions.objectformat":
			settings.sha256 = value == "sha256"
		case name == "core.attributesfile":
			settings.attributesFile = expand(value)
		case name == "core.excludesfile":
			excludesFile = expand(value)
		case strings.HasPrefix(name, "include") && strings.HasSuffix(name, ".path"):
			included := expand(value)
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(origin), included)
			}
			// An include can depend on the branch.
			settings.files = append(settings.files, included, filepath.Join(r.GitDir, "HEAD"))
		case strings.HasPrefix(name, "filter.") && !strings.HasPrefix(name, "filter.lfs."):
			cleans := strings.HasSuffix(name, ".clean") || strings.HasSuffix(name, ".process")
			settings.lossyFilter = settings.lossyFilter || cleans
		}
	}
	settings.files = append(settings.files, settings.attributesFile, excludesFile)
	return settings, nil
}

// markConversions sets File.OnDisk in a repository where git converts files, so that an edit which the
// conversion undoes still changes the snapshot. A change of line ends changes a file's size, so the size is
// enough and no file is read. Only a file that passes through a filter is hashed as it stands.
func (r Repo) markConversions(ctx context.Context, settings contentSettings, lists ...[]File) error {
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
	for _, files := range lists {
		inParallel(len(files), func(i int) {
			if f := &files[i]; f.OnDisk == "" {
				_, isFiltered := slices.BinarySearch(filtered, f.Path)
				f.OnDisk = onDisk(filepath.Join(r.Root, f.Path), isFiltered)
			}
		})
	}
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
