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
	const format = `{{.ImportPath}} {{join .Imports " "}}`
	for _, row := range list(t, "-f", format, "./runtime/...", "./generated/...", "./gen/...") {
		pkg := row[0]
		if !inGenerator(pkg) && layer(pkg) < 0 {
			t.Errorf("%s is in none of the folders %v", pkg, layers)
		}
		for _, imported := range row[1:] {
			if fault := importFault(pkg, imported); fault != "" {
				t.Errorf("%s imports %s: %s", pkg, imported, fault)
			}
		}
	}
}

func inGenerator(pkg string) bool { return strings.HasPrefix(pkg+"/", "omh/gen/") || pkg == "omh/spec" }

// feature returns the name of the feature that holds pkg, or "".
func feature(pkg string) string {
	inside, found := strings.CutPrefix(pkg, "omh/runtime/feature/")
	if !found {
		return ""
	}
	name, _, _ := strings.Cut(inside, "/")
	return name
}

func importFault(pkg, imported string) string {
	isOurs := strings.HasPrefix(imported+"/", "omh/")
	switch {
	case imported == "cuelang.org/go/cue" && pkg != "omh/gen/load":
		return "only gen/load evaluates CUE"
	case !isOurs:
		return ""
	case inGenerator(pkg) && !inGenerator(imported) && !strings.HasPrefix(imported, "omh/runtime/kit/"):
		return "of the runtime, the generator may import only kit"
	case inGenerator(pkg):
		return ""
	case inGenerator(imported) || layer(imported) > layer(pkg):
		return "it is in a layer above"
	case feature(pkg) != "" && feature(imported) != "" && feature(pkg) != feature(imported):
		return "features do not import one another; move what they share to core"
	}
	return ""
}

func TestOmhLinksNothingOfTheGenerator(t *testing.T) {
	for _, row := range list(t, "-deps", "./cmd/omh") {
		for _, banned := range []string{
			"omh/gen/", "omh/spec", "cuelang.org/", "github.com/dave/jennifer", "github.com/santhosh-tekuri/jsonschema",
		} {
			if strings.HasPrefix(row[0], banned) {
				t.Errorf("omh links %s", row[0])
			}
		}
	}
}
