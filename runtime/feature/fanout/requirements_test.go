package fanout

import (
	"slices"
	"testing"
)

func TestARangeRefusesOnlyWhatIsPlainlyOutsideIt(t *testing.T) {
	for versions, want := range map[string]bool{
		"": true, "*": true, "latest": true, "2": true, "2.x": true, "==2.10.*": true, "^2.9.0": true,
		">= 2, < 3": true, "!=2.9": true, "^1 || ^2": true, "1 - 3": true, "npm:other@3": true, "^2.0.0-rc.11": true,
		"2.10.0": false, "^1.0.0": false, "^2.11": false, ">=3": false, ">=1,<2.10": false, "<=2.9": false,
	} {
		if got := (requirement{versions: versions}).allows("2.10.1"); got != want {
			t.Errorf("%q allows 2.10.1: %v", versions, got)
		}
	}
}

func TestEveryListInAPyprojectIsRead(t *testing.T) {
	const file = `
build-system.requires = ["setuptools>=77"]
project.dependencies = ["a>=1", "windows-only; os_name == 'nt'"]
project.optional-dependencies.test = ["b"]
dependency-groups.dev = ["c (>=2)", {include-group = "lint"}]
tool.poetry.dependencies.d = "^1"
tool.poetry.group.dev.dependencies.e = {version = "^1"}
`
	var names []string
	for _, r := range pythonRequirements(pyprojectLines([]byte(file))) {
		names = append(names, r.name)
	}
	if !slices.Equal(names, []string{"a", "b", "c", "d", "e"}) {
		t.Errorf("the requirements are %q", names)
	}
}
