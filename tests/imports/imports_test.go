package imports_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"omh/tests/harness"
)

// layers names the folders, lowest first. A package may import its own layer and those below it.
var layers = []string{"kit", "generated", "host", "core", "feature", "surface", "app"}

// layer returns the position in layers of the folder that holds pkg, or -1.
func layer(pkg string) int {
	switch {
	case pkg == "omh/generated/enforcers": // it names symbols of every layer, so it sits above them
		return slices.Index(layers, "app")
	case pkg == "omh" || strings.HasPrefix(pkg, "omh/generated/"):
		return slices.Index(layers, "generated")
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(pkg, "omh/runtime/"), "/")
	return slices.Index(layers, folder)
}

func list(t *testing.T, args ...string) [][]string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = harness.Repo()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(output)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func TestImportsRunOneWay(t *testing.T) {
	for _, row := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./runtime/...", "./generated/...", "./gen/...") {
		pkg := row[0]
		inGenerator := pkg == "omh/gen" || strings.HasPrefix(pkg, "omh/gen/")
		for _, imported := range row[1:] {
			ours := imported == "omh" || strings.HasPrefix(imported, "omh/")
			switch {
			case strings.HasPrefix(imported, "cuelang.org/") && pkg != "omh/gen/load":
				t.Errorf("%s imports CUE; only gen/load may", pkg)
			case !ours || inGenerator && strings.HasPrefix(imported, "omh/gen/"):
			case inGenerator && !strings.HasPrefix(imported, "omh/runtime/kit/"):
				t.Errorf("%s imports %s; the generator may import only runtime/kit", pkg, imported)
			case !inGenerator && layer(imported) > layer(pkg):
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			}
		}
	}
}

func TestOmhLinksNothingOfTheGenerator(t *testing.T) {
	for _, row := range list(t, "-deps", "./cmd/omh") {
		for _, banned := range []string{"omh/gen/", "cuelang.org/", "github.com/dave/jennifer", "github.com/santhosh-tekuri/jsonschema"} {
			if strings.HasPrefix(row[0], banned) {
				t.Errorf("omh links %s", row[0])
			}
		}
	}
}
