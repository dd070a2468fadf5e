package testrun

import (
	"path"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
)

// RunnerCues returns the [Cue] of every way to call a recognised command.
func RunnerCues() []string {
	var cues []string
	for _, runner := range policy.Runners {
		for _, spelling := range runner.Spellings {
			cues = append(cues, Cue(strings.Fields(spelling)))
		}
	}
	return cues
}

// Cue returns a piece of text that every shell line holds which runs the command: its longest run of small letters,
// which quoting leaves as it is. Folders are passed over, since ~ may stand for them.
func Cue(command []string) string {
	_, command = unwrap(command, func(l record.Launcher) bool { return l.Transparent })
	longest := ""
	for _, word := range command {
		for letters := range strings.FieldsFuncSeq(path.Base(word), func(r rune) bool { return r < 'a' || r > 'z' }) {
			if len(letters) > len(longest) {
				longest = letters
			}
		}
	}
	return longest
}
