package deliverable

import (
	"strings"
	"testing"

	"omh/generated/record"
)

func TestHeadingsAsPeopleWriteThem(t *testing.T) {
	var sections []record.WorkSection
	for _, name := range []string{"1 Introduction", "2. Model", "3.1 Setup", "4.1 Setup", "Related Work", "実験"} {
		sections = append(sections, record.WorkSection{Name: name})
	}
	for notes, want := range map[string]string{
		"## Introduction\nTEXT\n## Related works\nTEXT":           "1 Introduction, Related Work",
		"Model\r\n-----\r\nTEXT\r\n\r\n**Related work:**\r\nTEXT": "2. Model, Related Work",
		"## 4.1 Setup\nTEXT\n## 3.1 Setup\nTo do.":                "4.1 Setup",
		"## 実験の設定\nTEXT":                                          "実験",
		"# Notes on a new model\n## Introduction\nTEXT":           "1 Introduction",
		"# 2 Model\n## Encoder\nTEXT":                             "2. Model",
		"## Introduction\nTEXT\n---\n## Model":                    "1 Introduction",
		"~~~\n# Model\nTEXT\n~~~":                                 "",
	} {
		filled := strings.ReplaceAll(notes, "TEXT", strings.Repeat("words ", 15))
		if got := strings.Join(covered(filled, sections), ", "); got != want {
			t.Errorf("%q covers %q, want %q", notes, got, want)
		}
	}
}
