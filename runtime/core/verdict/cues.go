package verdict

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/workspace"
)

// Cues returns words of which a shell line that starts in dir must hold one for [Classify] to find
// anything in it, and the files on which they depend.
func Cues(dir string) (words, files []string, err error) {
	words = []string{"cd"} // it may lead to other checks
	if dir == "" {
		return words, nil, nil
	}
	place, err := workspace.Locate(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, runner := range policy.Runners {
		for _, spelling := range runner.Spellings {
			words = append(words, cue(strings.Fields(spelling)))
		}
	}
	checks, _ := checksAt(place) // as in Classify
	for _, declared := range checks.List {
		_, command := unwrap(declared.Command, func(l record.Launcher) bool { return l.Transparent })
		words = append(words, cue(command))
	}
	for _, above := range workspace.Upward(place.Dir, "") {
		files = append(files, workspace.Text(filepath.Join(above, ChecksFile)))
	}
	slices.Sort(words)
	return slices.Compact(words), files, nil
}

// cue returns a command's longest run of small letters, which quoting leaves as it is. Folders are passed over, since ~ may stand for them.
func cue(command []string) (longest string) {
	for _, word := range command {
		for letters := range strings.FieldsFuncSeq(path.Base(word), func(r rune) bool { return r < 'a' || r > 'z' }) {
			if len(letters) > len(longest) {
				longest = letters
			}
		}
	}
	return longest
}
