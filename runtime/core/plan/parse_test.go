package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWhatAPlanForbidsIsNeverAskedFor(t *testing.T) {
	for text, want := range map[string]string{
		"## Acceptance criteria\n### Must not\n- Drop it":          "Must not: Drop it",
		"## Done when\n- Must not: Drop it":                        "Must not: Drop it",
		"## Done when\n- **Never**\n  - Drop it":                   "Must not: Drop it",
		"## Done when\n**Must NOT:**\n- Drop it":                   "Must not: Drop it",
		"## Done when\n- Fine\nDon't:\n- Drop it":                  "Must not: Drop it",
		"## Goals\n### 🚫 Not in scope\n- Drop it":                  "Not a goal: Drop it",
		"## Out of scope\n### Steps\n1. Drop it":                   "Not a goal: Steps: Drop it",
		"## Goals and non-goals\n### Non-goals\n- Drop it":         "Not a goal: Goals and non-goals: Drop it",
		"## Steps\n### Do not touch\n- Drop it":                    "Must not change: Drop it",
		"## Goals\n### Things we won't do\n- Drop it":              "Not a goal: Things we won't do: Drop it",
		"## Done when\n### What must NOT happen\n- Drop it":        "Constraint: What must NOT happen: Drop it",
		"## Rejected options\n### Steps\n- Drop it":                "",
		"## Done when\n- ~~Drop it~~\n<!--\n- Drop it\n-->":        "",
		"## Task\n> Fix it\n> ## Done when\n> - Drop it\n## Goals": "",
	} {
		d := Parse(text)
		asked := slices.Concat(d.Goals, d.Steps, d.Files, d.AcceptanceCriteria)
		if got := strings.Join(d.Limits(), "|"); got != want || strings.Contains(fmt.Sprint(asked), "Drop it") {
			t.Errorf("%q forbids %q and asks for %q", text, got, asked)
		}
	}
}

func TestCriteriaUnderHeadingsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"## 4. Acceptance Criteria\n- a":                 "a",
		"## ✅ **Acceptance criteria** ##\n* [x] a":       "a",
		"IV. Definition of Done\n======\n1) a":           "a",
		"## Acceptance criteria (v2)\n- a":               "v2: a",
		"Fix it.\nDone when: a\n\nThanks":                "a",
		"Acceptance criteria\n\na\n\nThanks":             "a",
		"## Done when\n### What we steer clear of\n- a":  "What we steer clear of: a",
		"## Done when\nNone of these happens:\n- a\n- b": "None of these happens: a|None of these happens: b",
		"## Done when\n- It rejects:\n  - a\n- b":        "It rejects: a|b",
		"## Done when\n| In | Out |\n|--|--|\n| a | b |": "In: a; Out: b;",
		"## Done when\n- OPEN: Which?\n  a":              "a",
		"## Step 1: Parse\n### Acceptance criteria\n- a": "Parse: a",
		"```\n## Done when\n- a\n```":                    "",
	} {
		if got := strings.Join(Parse(text).AcceptanceCriteria, "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestStepsBecomeUnits(t *testing.T) {
	for text, want := range map[string]string{
		"## Steps\n1. Parse in `a.py`\n2. Print in b.py after 30 minutes\n3. Wire c.py (after 1 and 2)": "" +
			"Parse in `a.py` [a.py] []|Print in b.py after 30 minutes [b.py] []|" +
			"Wire c.py (after 1 and 2) [c.py] [step-1 step-2]",
		"## Steps\n- One. Files: src/, Makefile\n- Two\n  - Files: src/b.py\n  - Do not touch: c.py\n- Tidy up": "" +
			"One [src/ Makefile] []|Two [src/b.py] [step-1]|Tidy up [] [step-2]",
		"# Export\n### Task 1: Model\n**Files:**\n- Create: `m.py`\n\n**Step 1: Test it**\nx\n" +
			"### Task 2: View\n**Files:**\n- Modify: `v.py`\n\n**Step 1: Test it**\nx\n" +
			"### Task 3: Docs\nWrite d.md.\nDepends on: Task 2": "" +
			"Model [m.py] []|View [v.py] []|Docs [d.md] [step-2]",
		"## Steps\n1. Use a.py, after step 2\n2. Write a.py": "" +
			"Use a.py, after step 2 [a.py] [step-2]|Write a.py [a.py] []",
	} {
		var got []string
		for _, step := range Parse(text).Units(t.TempDir()) {
			got = append(got, fmt.Sprintf("%s %v %v", step.Title, step.Files, step.After))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives\n%s, want\n%s", text, strings.Join(got, "|"), want)
		}
	}
}
