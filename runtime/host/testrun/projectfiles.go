package testrun

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// readText returns the text of a project's file, or "" if it has none that can be read.
func readText(path string) string {
	data, _ := disk.Head(path, policy.InputBytes)
	text, _ := codec.ReadText(codec.TextReader(bytes.NewReader(data)), policy.InputBytes)
	return text
}

// fits reports whether a text matches one pattern and not the other. An empty pattern asks for nothing.
func fits(text, matching, unless string) bool {
	isExcluded := unless != "" && pattern(unless).MatchString(text)
	return !isExcluded && (matching == "" || pattern(matching).MatchString(text))
}

// glob returns the paths below dir that match a pattern, in which * matches within a name.
func glob(dir, wanted string) []string {
	names, _ := fs.Glob(os.DirFS(dir), wanted) // fails only for a malformed pattern
	return names
}

// anyFileMatches reports whether dir holds a file that one of the globs names, and whose text matches a pattern.
func anyFileMatches(dir string, globs []string, matching string) bool {
	for _, wanted := range globs {
		for _, name := range glob(dir, wanted) {
			if matching == "" || pattern(matching).MatchString(readText(filepath.Join(dir, name))) {
				return true
			}
		}
	}
	return false
}
