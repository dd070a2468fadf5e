package view

import (
	"fmt"
	"strings"
)

// namedItems is how many items of a list a sentence names.
const namedItems = 5

// Some names the first items of a list, and counts the rest.
func Some(items []string) string {
	if len(items) > namedItems {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:namedItems], ", "), len(items)-namedItems)
	}
	return strings.Join(items, ", ")
}

// Count puts a number before a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
