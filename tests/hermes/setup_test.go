//go:build hermes

package hermes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// indexBudget is what our skills may add to every request, in bytes.
const indexBudget = 6500

type skill struct {
	Name, Description string
	body              string
}

// shippedSkills reads the repository's skills, apart from any code under test.
func shippedSkills(h *host) []skill {
	h.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(repositoryRoot, "skills", "*", "SKILL.md"))
	if len(paths) == 0 {
		h.t.Fatal("the repository has no skills; run `go generate ./...`")
	}
	skills := make([]skill, len(paths))
	for i, path := range paths {
		data, err := os.ReadFile(path)
		h.must(err)
		frontMatter, body, _ := strings.Cut(string(data), "\n---\n")
		h.must(yaml.Unmarshal([]byte(frontMatter), &skills[i]))
		skills[i].body = strings.TrimSpace(body)
	}
	return skills
}

func TestSkillsAreIndexedWhole(t *testing.T) {
	h := installed(t)
	rows := h.chat("Hello", say("Hello.")).skillRows()

	skills, size := shippedSkills(h), 0
	for _, s := range skills {
		if want := "- " + s.Name + ": " + s.Description; strings.TrimSpace(rows[s.Name]) != want {
			t.Errorf("the index has %q, want %q", rows[s.Name], want)
		}
		size += len(rows[s.Name])
	}
	t.Logf("%d skills take %d bytes of the system prompt", len(skills), size)
	if size > indexBudget {
		t.Errorf("that is over the budget of %d", indexBudget)
	}
}

func TestSkillViewLoadsASkill(t *testing.T) {
	h := installed(t)
	want := shippedSkills(h)[0]
	turn := h.chat("Open a skill",
		call("skill_view", object{"name": want.Name}),
		say("Loaded."),
	)

	var got struct{ Content string }
	h.decode(turn.after(0), &got)
	if !strings.Contains(got.Content, want.body) {
		t.Errorf("skill_view did not return the text of %s:\n%s", want.Name, turn.after(0))
	}
}

func TestRecommendToolAgreesWithTheCommand(t *testing.T) {
	const request = "review this pull request for bugs"
	h := installed(t)
	turn := h.chat("Which workflow fits?",
		call("omh_recommend", object{"message": request}),
		say("Done."),
	)

	var got, want struct{ Recommendations []struct{ Skill string } }
	h.decode(turn.after(0), &got)
	h.decode(h.omh("recommend", "--json", request), &want)
	recommends := len(got.Recommendations) > 0 && got.Recommendations[0].Skill != ""
	if !recommends || got.Recommendations[0] != want.Recommendations[0] {
		t.Errorf("the tool returned %s\nthe command recommends %+v", turn.after(0), want)
	}
}
