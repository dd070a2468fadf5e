package retention

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/registry"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// workingFile matches the locks and unfinished files that lie beside what omh writes.
const workingFile = `(.*/)?\.[^/]+\.(lock|tmp|omh-new)`

// ForeignFiles lists the files, links and empty folders at or below a place in the home that omh did not make.
// It does not look into the folders in skip.
func ForeignFiles(home store.Reader, place string, skip []string) (files []string, err error) {
	unlisted := regexp.MustCompile(`^(` + strings.Join(policy.UnlistedHomeFiles, "|") + "|" + workingFile + `)$`)
	err = filepath.WalkDir(place, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, err := filepath.Rel(home.Root, file)
		name = filepath.ToSlash(name)
		switch {
		case entry.IsDir() && slices.Contains(skip, file):
			return fs.SkipDir
		case unlisted.MatchString(name):
		case entry.IsDir() && (!isEmpty(file) || isOwnFolder(name)):
		case entry.Type().IsRegular() && isStored(home, name):
		default:
			files = append(files, file)
		}
		return err
	})
	return files, err
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

// isOwnFolder reports whether omh gives a folder that name. One that is named after an id is not left empty, so an
// empty one in such a place is the user's.
func isOwnFolder(name string) bool {
	const anyID = "[^/]+"
	patterns := slices.Clone(policy.UnlistedHomeFiles)
	for _, family := range registry.All {
		patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(family.Where().Pattern), `\*`, anyID))
	}
	for _, pattern := range patterns {
		parts := strings.Split(strings.ReplaceAll(pattern, anyID, ".+"), "/")
		depth := strings.Count(name, "/") + 1
		if depth >= len(parts) || parts[depth-1] == ".+" {
			continue
		}
		if matches, _ := regexp.MatchString("^"+strings.Join(parts[:depth], "/")+"$", name); matches {
			return true
		}
	}
	return false
}

// isStored reports whether a path below the home is that of some store's file.
func isStored(home store.Reader, name string) bool {
	for _, family := range registry.All {
		pattern := family.Where().Pattern
		if matches, _ := path.Match(pattern, name); !matches {
			continue
		}
		ending, anyNameFits := strings.CutPrefix(path.Base(pattern), "*")
		return !anyNameFits || holdsRecords(home, family, strings.TrimSuffix(path.Base(name), ending))
	}
	return false
}

// holdsRecords tells a store's file from one of the user's that only has the same ending.
func holdsRecords(home store.Reader, family store.Family, key string) bool {
	found := false
	faults := family.Visit(home, key, func(codec.Record) { found = true })
	return found || slices.ContainsFunc(faults, func(f *store.Fault) bool { return errors.Is(f, codec.ErrNewer) })
}
