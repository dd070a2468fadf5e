package testrun

import (
	"slices"
	"strings"
	"sync"

	"omh/generated/policy"
)

// A cueIndex finds the signs whose cue a line holds, in one pass over the line.
type cueIndex struct {
	// slots leads from a hash of three bytes to the cues that begin with them. The first list is empty.
	slots [1 << 12]uint16
	cues  [][]signCue
}

type signCue struct {
	text string
	sign int
}

// shortestCue is how many bytes of each cue are indexed.
const shortestCue = 3

func cueSlot(text string) uint32 {
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16) * 0x9E3779B1 >> 20
}

var (
	signCues     cueIndex
	signCuesOnce sync.Once
)

func (x *cueIndex) fill() {
	x.cues = [][]signCue{nil}
	for i, sign := range policy.OutputSigns {
		for _, cue := range sign.Cues {
			slot := &x.slots[cueSlot(cue)]
			if *slot == 0 {
				*slot, x.cues = uint16(len(x.cues)), append(x.cues, nil)
			}
			x.cues[*slot] = append(x.cues[*slot], signCue{cue, i})
		}
	}
}

// signsIn returns positions in [policy.OutputSigns], in order.
func (x *cueIndex) signsIn(line string) (signs []int) {
	for rest := line; len(rest) >= shortestCue; rest = rest[1:] {
		for _, cue := range x.cues[x.slots[cueSlot(rest)]] {
			if strings.HasPrefix(rest, cue.text) && !slices.Contains(signs, cue.sign) {
				signs = append(signs, cue.sign)
			}
		}
	}
	slices.Sort(signs)
	return signs
}
