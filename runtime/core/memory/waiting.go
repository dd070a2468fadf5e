package memory

import (
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// Waiting returns the summary of the candidate that has an approval code, or "" unless it still waits for a person.
func Waiting(r *env.Reader, code string) string {
	_, m, err := findCode(r, code)
	if err != nil || m.Status != vocab.MemoryStatePendingReview {
		return ""
	}
	return m.Summary
}
