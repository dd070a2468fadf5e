package learning_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	training "omh/gen/emit/router"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/router"
	"omh/runtime/kit/store"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t) }

func approve(u *harness.User, workflow, phrase string) {
	var missed record.MissedRoute
	u.JSON(&missed, "learning", "missed-route", "--expected-workflow", workflow, "--fixture-message", phrase)
	u.JSON(new(record.ImprovementOutcome), "learning", "review-candidate",
		missed.Candidate.CandidateID, "--decision", "approve")
}

func readExamples(t *testing.T, path string) []training.Example {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	examples, err := training.ParseExamples("", string(text))
	if err != nil {
		t.Fatal(err)
	}
	return examples
}

func TestApprovedRoutesLeaveOtherRequestsAlone(t *testing.T) {
	u := harness.NewUser(t)
	approve(u, "ops-review", "do the Friday roundup for the board")
	approve(u, "code-review", "give the blue branch a once-over")
	approve(u, "none", "plan B it is")
	approve(u, "deploy-and-monitor", "launch")
	before, _ := router.Open(store.Reader{Root: t.TempDir()})
	after, err := router.Open(store.Reader{Root: filepath.Join(u.Home, ".omh")})
	files, _ := filepath.Glob(filepath.Join(harness.Repo(), "spec/catalog/skills/*/examples.txt"))
	if err != nil || len(files) == 0 {
		t.Fatal(err, files)
	}
	for _, file := range files {
		for _, example := range readExamples(t, file) {
			was, is := before.Decide(example.Text, router.Options{}), after.Decide(example.Text, router.Options{})
			if was.SelectedSkill != is.SelectedSkill {
				t.Errorf("%q moved from %s to %s", example.Text, was.SelectedSkill, is.SelectedSkill)
			}
		}
	}
}

func TestExportedExamplesAreInTheSpecsFormat(t *testing.T) {
	u := harness.NewUser(t)
	for _, phrase := range []string{"do the Friday roundup", "금요일 정리 해줘", "do the Friday roundup"} {
		approve(u, "ops-review", phrase)
	}
	u.Run("", "learning", "missed-route", "--expected-workflow", "ops-review", "--fixture-message", "not approved")
	var export record.LearningExport
	u.JSON(&export, "learning", "export", "--examples")
	if got := readExamples(t, export.Paths[1]); len(got) != 2 || got[0].Lang != "en" || got[1].Lang != "ko" {
		t.Errorf("%+v", got)
	}
}

func BenchmarkRouteWithOverlay(b *testing.B) {
	for _, size := range []int{0, 10, policy.LearnedRoutes} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			home, overlay := store.Writer{Reader: store.Reader{Root: b.TempDir()}}, &record.RouteOverlay{}
			for i := range size {
				phrase := fmt.Sprint("do the Friday roundup for team ", i)
				digest, terms := router.Learn(phrase)
				overlay.Routes = append(overlay.Routes, record.LearnedRoute{
					CandidateID: "c", Workflow: "ops-review", Phrase: phrase, Terms: terms, Digests: []string{digest},
				})
			}
			if err := registry.RouteOverlay.Create(home, "", overlay); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := router.Decide(home.Reader, "review this pull request", router.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
