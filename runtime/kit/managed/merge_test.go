package managed

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	const conflict = "conflict"
	lines := func(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }
	for _, c := range []struct{ users, ours, want string }{
		{"A b c d", "a b c D", "A b c D"},
		{"a B c d", "a b C d", "a B C d"},
		{"a b c d mine", "new a b c d", "new a b c d mine"},
		{"a d", "a b c D", "a D"},
		{"a B c d mine", "a B c d", "a B c d mine"},
		{"a mine b c d", "a B c d", "a mine B c d"},
		{"a mine c d", "a ours c d", conflict},
		{"a b mine c d", "a b ours c d", conflict},
		{"a b mine c d", "a d", conflict},
		{"a c d", "a B c d", conflict},
	} {
		got, clean := merge(lines("a b c d"), lines(c.users), lines(c.ours))
		if clean != (c.want != conflict) || clean && got != lines(c.want) {
			t.Errorf("%s + %s: got %q, %v", c.users, c.ours, got, clean)
		}
	}
}

func TestACleanMergeLosesNoLineOfEitherSide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	base := strings.Fields("0 1 2 3 4 5 6 7 8 9")
	edit := func(mark string) (lines []string) {
		for i, line := range base {
			switch random.IntN(12) {
			case 0:
			case 1:
				lines = append(lines, fmt.Sprint(mark, i))
			case 2:
				lines = append(lines, line, fmt.Sprint(mark, i))
			default:
				lines = append(lines, line)
			}
		}
		return lines
	}
	text := func(lines []string) string { return strings.Join(lines, "\n") }
	cleanMerges := 0
	for range 2000 {
		users, ours := edit("user"), edit("omh")
		merged, clean := merge(text(base), text(users), text(ours))
		if !clean {
			continue
		}
		cleanMerges++
		for _, line := range slices.Concat(users, ours) {
			want := !slices.Contains(base, line) || slices.Contains(users, line) && slices.Contains(ours, line)
			if slices.Contains(strings.Fields(merged), line) != want {
				t.Fatalf("%v + %v gave %q", users, ours, merged)
			}
		}
	}
	if cleanMerges < 500 {
		t.Errorf("only %d merges were clean", cleanMerges)
	}
}

func editedTree(t *testing.T, edit string) Tree {
	tree := newTree(t)
	tree.Originals = filepath.Join(t.TempDir(), "originals")
	ok(t, must(tree.Plan(release("skill=a\nb\nc\n"))).Apply())
	write(t, tree.abs("skill"), edit)
	return tree
}

func TestAnEditIsCarriedThroughVersions(t *testing.T) {
	for _, edit := range []string{"a\nb\nc\nmine\n", "\ufeffa\r\nb\r\nc\r\nmine"} {
		tree := editedTree(t, edit)
		ok(t, must(tree.Plan(release("skill=A\nb\nc\n"))).Apply())
		ok(t, must(tree.Plan(release("skill=A\nB\nc\n"))).Apply())
		holds(t, tree.abs("skill"), "A\nB\nc\nmine\n")
		if plan := must(tree.Plan(release("skill=A\nB\nc\n"))); plan.Changes() || len(plan.Kept) != 1 {
			t.Errorf("at rest: %+v", plan)
		}
	}
}

func TestAKillAfterMergingLosesNothing(t *testing.T) {
	tree := editedTree(t, "a\nb\nc\nmine\n")
	manifest := must(os.ReadFile(tree.Manifest))
	ok(t, must(tree.Plan(release("skill=A\nb\nc\n"))).Apply())
	write(t, tree.Manifest, string(manifest))
	ok(t, must(tree.Plan(release("skill=A\nb\nc\n"))).Apply())
	holds(t, tree.abs("skill"), "A\nb\nc\nmine\n")
}

func TestASparedConflictIsStillAConflict(t *testing.T) {
	tree := editedTree(t, "mine\nb\nc\n")
	plan := must(tree.Plan(release("skill=A\nb\nc\n")))
	plan.Spare(func(string) bool { return true })
	ok(t, plan.Apply())
	if plan := must(tree.Plan(release("skill=A\nb\nc\n"))); len(plan.Edited) != 1 {
		t.Errorf("the new version would never arrive: %+v", plan)
	}
}
