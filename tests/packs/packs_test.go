package packs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"omh/gen"
	"omh/tests/harness"
)

func TestScripts(t *testing.T) { harness.Scripts(t, harness.Generator(t)) }

func BenchmarkGenerateFiveHundredSkills(b *testing.B) {
	dir := b.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, "spec", name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			b.Fatal("cannot write", path)
		}
	}
	write("pack.cue", "package spec\npack: name: \"big\"\n")
	sources, _ := filepath.Glob(filepath.Join(harness.Repo(), "spec/catalog/skills/*"))
	// A pack ships its examples, so Hermes' install scanner reads them. These words in omh's own would be refused.
	refused := regexp.MustCompile(`(?i)sudo|(agents|claude)\.md|with the context`)
	for i := range 500 {
		name := fmt.Sprint("skill-", i)
		write("skills/"+name+"/skill.cue",
			fmt.Sprintf("package spec\nskills: %q: {description: \"Do job %d\", accept: [\"link\"]}\n", name, i))
		for _, file := range []string{"method.md", "examples.txt"} {
			text, _ := os.ReadFile(filepath.Join(sources[i%len(sources)], file))
			write("skills/"+name+"/"+file, refused.ReplaceAllString(string(text), "it"))
		}
	}
	if _, err := gen.Render(os.DirFS(dir), true); err != nil {
		b.Fatal(err)
	}
	generator := harness.Generator(b)
	for b.Loop() {
		_ = os.RemoveAll(filepath.Join(dir, "skills"))
		cmd := exec.Command(generator)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
}
