package goal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/tests/harness"
)

// withBranch returns a user with the goal g, and the commit of that goal's branch.
func withBranch(t *testing.T, plan string) (u *harness.User, commit string) {
	u = harness.NewUser(t)
	u.Write("a.txt", "hello\n")
	u.InitRepo()
	u.Git("branch", "omh/g")
	draft := goal.Draft{ID: "g", Plan: plan, Criteria: []string{"A CSV opens", "Totals match"}}
	_, err := goal.Create(u.Writer(), draft)
	u.Must(err)
	return u, u.Git("rev-parse", "HEAD")
}

func TestTheVerdictOnItsBranchDecidesAGoal(t *testing.T) {
	u, commit := withBranch(t, "Export invoices")
	expect := func(progress string, next vocab.GoalAction) {
		t.Helper()
		var report record.GoalReport
		u.JSON(&report, "goal", "status")
		if card := report.Goals[0]; card.Progress != progress || card.NextAction != next {
			t.Fatalf("got %+v, want %s and %s", card, progress, next)
		}
	}
	work := record.GoalWork{Branch: "omh/g", Commit: commit}
	judge := func(verdict vocab.VerifyState) {
		work.Verdict = verdict
		_, err := goal.RecordWork(u.Writer(), "g", work)
		u.Must(err)
	}

	judge(vocab.VerifyStateFailed)
	expect("0/2", vocab.GoalActionRunGoal)
	if _, err := goal.Accept(u.Writer(), "g"); err == nil {
		t.Error("work that fails was accepted")
	}
	judge(vocab.VerifyStateNone)
	expect("0/2", vocab.GoalActionReviewWork)
	_, err := goal.Accept(u.Writer(), "g")
	u.Must(err)
	expect("2/2", vocab.GoalActionLandGoal)
	judge(vocab.VerifyStateVerified)
	brief := goal.Unfinished(&u.Writer().Reader)
	if brief.Title != "Export invoices" || brief.Branch != "omh/g" || brief.NextCommand != "omh goal land" {
		t.Errorf("the unfinished goal is %+v", brief)
	}

	u.Git("commit", "--allow-empty", "-m", "more")
	u.Git("branch", "--force", "omh/g")
	expect("0/2", vocab.GoalActionRunGoal)

	work.Commit = u.Git("rev-parse", "HEAD")
	work.LandedCommit = work.Commit
	u.Git("branch", "-D", "omh/g")
	judge(vocab.VerifyStateVerified)
	expect("2/2", vocab.GoalActionShowStatus)
	if brief := goal.Unfinished(&u.Writer().Reader); brief != nil {
		t.Errorf("a goal that has landed is unfinished: %+v", brief)
	}
}

func TestANewCriterionInheritsNoEvidence(t *testing.T) {
	u, _ := withBranch(t, "Export invoices")
	checkpoint(u, "Both hold", "--criterion", "AC001", "--criterion", "AC002", "--evidence-ref", "ci:1")
	for _, criteria := range [][]string{{"A CSV opens"}, {"A CSV opens", "Dates are in ISO form"}} {
		_, err := goal.Replan(u.Writer(), "g", "Export invoices", "", criteria)
		u.Must(err)
	}
	var report record.GoalReport
	u.JSON(&report, "goal", "status", "--goal", "g")
	if missing := report.CompletionGate.MissingRequiredCriteria; len(missing) != 1 || missing[0].ID != "AC003" {
		t.Errorf("missing: %+v", missing)
	}
}

func TestTheJourneyDescribesAPullRequest(t *testing.T) {
	u, commit := withBranch(t, "# Export\nFor <b>finance.\n"+
		"## Steps\n1. Write ![x](http://e) in a.txt\n## Must not\n- Drop the table\n")
	work := record.GoalWork{Branch: "omh/g", Commit: commit, Verdict: "verified", Receipt: "12 tests passed\n```"}
	_, err := goal.RecordWork(u.Writer(), "g", work)
	u.Must(err)
	page := u.Run("", "goal", "journey", "--markdown").Stdout
	for _, want := range []string{
		"# Export\n\nFor \\<b\\>finance.",
		`- Write !\[x\](http://e) in a.txt`, "- Must not: Drop the table",
		"- [x] A CSV opens (the project's checks pass; it has no check of its own)",
		"`verified` at " + commit[:12], "``````text\n12 tests passed",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the description lacks %q:\n%s", want, page)
		}
	}
}

func TestAListOfManyGoalsFollowsEveryChange(t *testing.T) {
	u, commit := withBranch(t, "Export invoices")
	_, err := goal.RecordWork(u.Writer(), "g", record.GoalWork{Branch: "omh/g", Commit: commit, Verdict: "verified"})
	u.Must(err)
	for i := range 20 {
		_, err := goal.Create(u.Writer(), goal.Draft{ID: fmt.Sprint("more-", i), Title: fmt.Sprintf(`"Goal", %d`, i)})
		u.Must(err)
	}
	files, _ := filepath.Glob(u.Home + "/.omh/goals/*/goal.json")
	for _, file := range files {
		u.Must(os.Chtimes(file, time.Time{}, time.Now().Add(-time.Hour)))
	}
	list := func() []record.GoalCard {
		var report record.GoalReport
		u.JSON(&report, "goal", "status")
		return report.Goals
	}
	first, cache := list(), u.Home+"/.omh/cache/goals.csv"
	rows, err := os.ReadFile(cache)
	u.Must(err)
	for _, text := range []string{string(rows), string(rows[:len(rows)/2]), "\x00\"damaged"} {
		u.Write(cache, text)
		if again := list(); !slices.Equal(first, again) {
			t.Errorf("got %+v, want %+v", again, first)
		}
	}

	u.OK("goal", "cancel", "--goal", "more-0")
	u.Must(os.RemoveAll(u.Home + "/.omh/goals/more-19"))
	u.Git("commit", "-qm", "More", "--allow-empty")
	u.Git("branch", "--force", "omh/g")
	cards := list()
	if len(cards) != 20 || cards[0].Verdict != vocab.VerifyStateStale || cards[1].Standing != "cancelled" {
		t.Errorf("got %+v", cards)
	}
	if holder := u.Stored("more-19,"); holder != "" {
		t.Errorf("%s still holds a deleted goal", holder)
	}
}
