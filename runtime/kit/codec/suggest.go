package codec

import (
	"fmt"
	"strings"
)

// DidYouMean returns "; did you mean ...?" with the name that word is most likely a
// slip for, or nothing when none is close. It is made to end a message.
func DidYouMean[T ~string](word string, names []T) string {
	if word == "" || len(word) > 200 {
		return ""
	}
	word = strings.ToLower(word)
	best, bestDistance := "", min(len(word)/4+2, 5)
	for _, name := range names {
		lower := strings.ToLower(string(name))
		distance := EditDistance(word, lower)
		if len(word) >= 4 && strings.HasPrefix(lower, word) {
			distance = min(distance, 2)
		}
		if distance < bestDistance {
			best, bestDistance = string(name), distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// EditDistance counts insertions, deletions, substitutions and swaps of neighbours.
func EditDistance(a, b string) int {
	// These are the last three rows of the table of distances between the starts of a and b.
	older := make([]int, len(b)+1)
	previous := make([]int, len(b)+1)
	current := make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			current[j] = min(previous[j]+1, current[j-1]+1, replace)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		spare := older
		older, previous = previous, current
		current = spare
	}
	return previous[len(b)]
}
