package plugin_test

import (
	"testing"

	"omh/tests/flows"
)

func TestOptionsThatAreSetIndirectlyLeaveTestsOut(t *testing.T) {
	for line, want := range map[string]string{
		`eval 'export PYTEST_ADDOPTS="-k nothing"'`:   "[omh] partial",
		`eval "$(echo export PYTEST_ADDOPTS=-kfast)"`: "[omh] partial",
		`export "PYTEST_ADDOPTS=-k nothing"`:          "[omh] partial",
		`eval "$(echo export TOOL_HOME=.)"`:           "[omh] verified",
	} {
		t.Run(line, func(t *testing.T) {
			h := newHost(t, "new")
			flows.Shop(h)
			steps := []flows.Step{flows.Edit("shop.py", flows.MendedCode), flows.Terminal(line), test, done}
			if want == "[omh] partial" {
				steps = append(steps, done) // The agent is sent back once.
			}
			flows.Contains(t, flows.Line(t, h.Chat(line, steps...)), want)
		})
	}
}

func TestATestThatRewritesAFileAtOnceLeavesNoPass(t *testing.T) {
	h := newHost(t, "new")
	flows.Project(h)
	h.Write("Makefile", "test:\n\tgrep -q 42 answer.py\n\techo 'ANSWER = 1' > answer.py\n")
	line := flows.Terminal("mkdir -p out && make test")
	turn := h.Chat("Mend it", flows.Edit("answer.py", "ANSWER = 42\n"), line, done, done)
	flows.Contains(t, flows.Line(t, turn), "[omh] not tested")
}
