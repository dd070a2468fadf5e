package hermes

import (
	"reflect"
	"testing"
)

const skillWithNeeds = `---
name: labels
description: >
  Print labels
platforms: [macos]
prerequisites:
  commands: [no-such-program]
  env_vars: [LABEL_TOKEN]
metadata:
  hermes:
    tags: [post]
    requires_tools: [terminal]
    fallback_for_toolsets: [web]
---
Steps.
`

func TestASkillsNeedsAreReadAndChecked(t *testing.T) {
	file, err := ParseSkillFile(skillWithNeeds)
	if err != nil || file.Name != "labels" || file.Description != "Print labels" || file.Tags[0] != "post" {
		t.Fatalf("got %+v: %v", file, err)
	}
	nothingSet := func(string) (string, bool) { return "", false }
	chat := Chat{Env: Env{OS: "darwin", Lookup: nothingSet}, Home: Home{Dir: t.TempDir()}, Tools: []string{"file"}}
	want := []string{"the program no-such-program", "the variable LABEL_TOKEN", "the tool terminal"}
	if got := chat.Missing(file.Needs); !reflect.DeepEqual(got, want) || chat.Excludes(file.Needs) != "" {
		t.Errorf("it lacks %q and is excluded by %q", got, chat.Excludes(file.Needs))
	}

	chat.Config.Tools.TerminalBackend = "ssh"
	chat.Tools = nil
	if got := chat.Missing(file.Needs); !reflect.DeepEqual(got, want[1:2]) {
		t.Errorf("what omh cannot see counts as missing: %q", got)
	}
	chat.Tools = []string{"web"}
	if chat.Excludes(file.Needs) == "" {
		t.Error("a fallback is offered beside what it stands in for")
	}
	chat.Tools, chat.Env.OS = nil, "linux"
	if chat.Excludes(file.Needs) == "" {
		t.Error("a skill for macOS is offered on Linux")
	}
}

func FuzzParseSkillFile(f *testing.F) {
	f.Add(skillWithNeeds)
	f.Add("---\nname: [a\ndescription: b: c\n---")
	f.Add("---\na: &a [*a, *a]\n---\nText")
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := ParseSkillFile(text); err == nil && len(file.Body) > len(text) {
			t.Errorf("the body grew to %d bytes", len(file.Body))
		}
	})
}
