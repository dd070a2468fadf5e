package gen_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"omh/gen"
	"omh/gen/ir"
	"omh/gen/output"
)

var update = flag.Bool("update", false, "rewrite the expected messages of testdata/broken")

// repository returns the real repository's sources in memory.
func repository(t testing.TB) fstest.MapFS {
	t.Helper()
	files, disk := fstest.MapFS{}, os.DirFS("..")
	for _, dir := range []string{"spec", "gen", "generated/router", "runtime", "cmd", "tests"} {
		err := fs.WalkDir(disk, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			if err == nil && !entry.IsDir() {
				files[name] = &fstest.MapFile{}
				files[name].Data, err = fs.ReadFile(disk, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// TestOutputIsWhatIsCommitted starts from the spec alone, so it also shows that training repeats.
func TestOutputIsWhatIsCommitted(t *testing.T) {
	repo := repository(t)
	maps.DeleteFunc(repo, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, "generated/") })
	for name, file := range repo { // as a Windows editor would save it
		if strings.HasPrefix(name, "spec/") {
			file.Data = append([]byte("\uFEFF"), bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))...)
		}
	}
	files, err := gen.Render(repo, true)
	if err != nil {
		t.Fatal(err)
	}
	if changes, err := output.Drift("..", files); err != nil || len(changes) > 0 {
		t.Errorf("run `go generate ./...`: %v %v", changes, err)
	}
}

// TestBrokenSpecs lays each archive over the real spec. Its comment is the expected message.
// Only `omhgen check` refuses the unfinished ones.
func TestBrokenSpecs(t *testing.T) {
	base := repository(t)
	cases, _ := filepath.Glob("testdata/broken/*.txtar")
	for _, name := range cases {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			repo := maps.Clone(base)
			for _, file := range archive.Files {
				repo[file.Name] = &fstest.MapFile{Data: file.Data}
			}
			_, err = gen.Render(repo, strings.Contains(name, "unfinished"))
			mistakes, ok := errors.AsType[ir.Errors](err)
			if !ok {
				t.Fatalf("expected a mistake in the spec, got %v", err)
			}
			got := mistakes.WithSource(repo)
			if *update {
				archive.Comment = []byte(got)
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != string(archive.Comment) {
				t.Errorf("got:\n%s\nwant:\n%s", got, archive.Comment)
			}
		})
	}
}

// BenchmarkRender adds copies of a skill and an operation until there are n times as many of each.
func BenchmarkRender(b *testing.B) {
	const skills, operations = 73, 200
	for _, n := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", n), func(b *testing.B) {
			repo := repository(b)
			add := func(name, text string) { repo[name] = &fstest.MapFile{Data: []byte(text)} }
			limits := repo["spec/policy/limits.cue"]
			limits.Data = bytes.Replace(limits.Data, []byte("6500"), []byte("650000"), 1)
			for i := range (n - 1) * skills {
				dir := fmt.Sprint("spec/catalog/skills/copy", i)
				entry := strings.ReplaceAll(string(repo["spec/catalog/skills/debug/skill.cue"].Data), "debug\"",
					path.Base(dir)+"\"")
				add(dir+"/skill.cue", entry)
				add(dir+"/method.md", string(repo["spec/catalog/skills/debug/method.md"].Data))
				add(dir+"/examples.txt", fmt.Sprintf("[en]\nrun the job number %d\n", i))
			}
			for i := range (n - 1) * operations {
				word := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
				add("spec/ops/copy_"+word+".cue", fmt.Sprintf(`package spec
ops: "state copy-%s": {summary: "A copy", effect: "write", result: "StateChange",
#args: {#WorkflowTarget, #Guard}}`, word))
			}
			dir := b.TempDir()
			if err := os.CopyFS(dir, repo); err != nil {
				b.Fatal(err)
			}
			files, err := gen.Render(os.DirFS(dir), false) // so that the timed runs find the router trained
			if err == nil {
				changes, _ := output.Drift(dir, files)
				err = output.Apply(dir, files, changes)
			}
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := gen.Render(os.DirFS(dir), false); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestANewRequiredKeyInAStoredRecordNeedsAMigration(t *testing.T) {
	repo := repository(t)
	file := repo["spec/records/memory.cue"]
	file.Data = bytes.Replace(file.Data, []byte("#MemoryScope: {"), []byte("#MemoryScope: {\nteam!: #ID"), 1)
	_, err := gen.Render(repo, true)
	if err == nil || !strings.Contains(err.Error(), "team is required, and what users have stored does not have it") {
		t.Errorf("got %v", err)
	}
}
