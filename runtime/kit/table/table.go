// Package table looks rows up, in the tables of the spec and in the lists of a record.
package table

import (
	"slices"
	"strings"
)

// Find returns the first row that matches, or nil. It points into rows.
func Find[T any](rows []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return &rows[i]
	}
	return nil
}

// Named returns the row that a person named, in any letter case. When there is none, it
// returns every name instead, for the message that says so.
func Named[T any](rows []T, name string, nameOf func(T) string) (row *T, names []string) {
	for i := range rows {
		if names = append(names, nameOf(rows[i])); strings.EqualFold(names[i], name) {
			return &rows[i], nil
		}
	}
	return nil, names
}
