package fanout

import "testing"

func TestAGoalIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{
		"Add export\r\n  to orders\r\n", "Add export \n  to orders\t\n\n", "Add export\r  to orders",
	} {
		if got := normalGoal(saved); got != "Add export\n  to orders" {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}
