package fanout

import (
	"slices"
	"testing"
)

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
