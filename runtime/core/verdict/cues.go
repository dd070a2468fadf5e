package verdict

import (
	"path/filepath"
	"slices"

	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
)

// Cues returns words of which a shell line that starts in dir must hold one for [Classify] to find
// anything in it, and the files on which they depend.
func Cues(dir string) (words, files []string, err error) {
	words = []string{"cd", "source ", ". "} // They may lead to other checks, or narrow later ones.
	if dir == "" {
		return words, nil, nil
	}
	place, err := workspace.Locate(dir)
	if err != nil {
		return nil, nil, err
	}
	words = append(words, testrun.RunnerCues()...)
	checks, _ := checksAt(place) // as in Classify
	for _, declared := range checks.List {
		words = append(words, testrun.Cue(declared.Command))
	}
	for _, above := range workspace.Upward(place.Dir, "") {
		files = append(files, workspace.Text(filepath.Join(above, ChecksFile)))
	}
	slices.Sort(words)
	return slices.Compact(words), files, nil
}
