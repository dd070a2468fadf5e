package plan_test

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func TestAcceptingReadsTheFileAsEditorsSaveIt(t *testing.T) {
	const criteria = "**Acceptance Criteria**\n\n<!-- not\nthis -->\n- **Open:** nor this\n  wrapped question?\n" +
		"1. An idle session lasts\n   30 minutes\n\n*\u00a0[ ] An expired one gets a 401\n\n" +
		"## Notes\n- not a criterion\n"
	for name, save := range map[string]func(string) []byte{
		"plain": func(s string) []byte { return []byte(s) },
		"CRLF":  func(s string) []byte { return []byte("\uFEFF" + strings.ReplaceAll(s, "\n", " \r\n")) },
		"UTF-16": func(s string) []byte {
			data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+s)))
			return data
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := harness.NewUser(t)
			var p record.HermesPlan
			u.JSON(&p, "hermes", "plan", "--record", "Fix the login timeout bug")
			scaffold, err := os.ReadFile(p.Artifact.Path)
			if err != nil {
				t.Fatal(err)
			}
			edited := strings.Replace(string(scaffold), "source:", "owner: maintainer # keep\nsource:", 1) + criteria
			if err := os.WriteFile(p.Artifact.Path, save(edited), 0o600); err != nil {
				t.Fatal(err)
			}
			var decided record.PlanDecided
			u.JSON(&decided, "hermes", "plan-accept", p.Artifact.Path)
			want := []string{"An idle session lasts 30 minutes", "An expired one gets a 401"}
			if !slices.Equal(decided.AcceptanceCriteria, want) {
				t.Errorf("got %q, want %q", decided.AcceptanceCriteria, want)
			}
			after, _ := os.ReadFile(p.Artifact.Path)
			text := string(after)
			if !strings.Contains(text, "owner: maintainer # keep") || !strings.Contains(text, "- not a criterion") {
				t.Errorf("accepting lost some of the file:\n%s", text)
			}
			u.JSON(new(record.PlanVariantShown), "hermes", "plan-variant", p.Artifact.Path,
				"--name", "n", "--delta", "scope:a:b:c", "--json")
		})
	}
}

func TestALongPlanKeepsItsRequestAndTheHandoffItsLimits(t *testing.T) {
	u := harness.NewUser(t)
	request := "Add a cart export.\n" + strings.Repeat("It must be quick. ", 3000) +
		"Keep the commas.\nDone when:\n- " + strings.Repeat("long ", 300) + "\n" +
		strings.Repeat("- one more of the many things that must hold in the end\n", 700)
	var drafted record.HermesPlan
	u.Must(codec.Decode([]byte(u.Run(request, "hermes", "plan", "--record", "--stdin").Stdout), &drafted))
	u.OK("hermes", "plan-accept", drafted.Artifact.Path)
	delegate := []string{"coding", "delegate", "--executor", "codex", "--from-plan", drafted.Artifact.Path}
	if size := len(u.Run("", delegate...).Stdout); size > 16000 {
		t.Errorf("the handoff takes %d bytes", size)
	}
	var d record.CodingDelegation
	u.JSON(&d, append(delegate, "--include-message-full")...)
	for _, part := range []string{"Keep the commas.", "further criteria in the plan's file", "Do not push"} {
		if !strings.Contains(d.DelegationPrompt, part) {
			t.Errorf("the prompt lacks %q", part)
		}
	}
}
