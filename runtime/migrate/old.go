// Package migrate reads a home that the Python oh-my-hermes made, and imports its goals,
// its approved memory and its settings. It never changes that home.
package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/check"
	"omh/runtime/disk"
	"omh/runtime/env"
	"omh/runtime/store"
)

// IsOld reports whether a folder is a home of the Python oh-my-hermes.
func IsOld(dir string) bool {
	var manifest struct {
		Package string `json:"package"`
	}
	return disk.Exists(filepath.Join(dir, settingsFile)) ||
		read(filepath.Join(dir, "manifest.json"), &manifest) == nil && manifest.Package == "oh-my-hermes"
}

const settingsFile = "setup-profile.json"

// An Old is what can be carried over from one old home, and what cannot.
type Old struct {
	// Left describes each thing that will not be imported.
	Left []string

	goals    []*record.Goal
	memories []oldMemory
	settings oldSettings
	chains   *record.ChainOverrides // the file has kept its format
}

type oldSettings struct {
	SkillProfile    vocab.SkillProfile `json:"skill_profile"`
	DefaultExecutor vocab.Executor     `json:"default_executor"`
	MemoryMode      vocab.MemoryMode   `json:"memory_mode"`
	OperatingModel  string             `json:"operating_model_id"`
	Capabilities    struct {
		Disabled []vocab.CapabilityFamily `json:"disabled_families"`
	} `json:"capability_policy"`
	OrgRules map[string]any `json:"org_rule_source_policy"`
}

// read takes the keys that we know from one of the old program's files, and passes over the rest.
func read(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := check.Text(data)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// Read surveys an old home. Its project memory is read for the project that r.Dir is in.
func Read(r *env.Reader, dir string) *Old {
	old := &Old{}
	old.readGoals(dir)
	old.readMemories(r, dir)
	for _, name := range []string{"manifest.json", settingsFile} {
		if err := read(filepath.Join(dir, name), &old.settings); err != nil && !os.IsNotExist(err) {
			old.leave("the settings in %s, which cannot be read", name)
		}
	}
	if len(old.settings.OrgRules) > 0 {
		old.leave("the organisation rule source; set it again with `omh settings set --org-rule-source`")
	}
	var err error
	if old.chains, err = registry.ChainOverrides.Get(store.Reader{Root: dir}, ""); err != nil && !errors.Is(err, store.ErrNotFound) {
		old.leave("your model chains: %v", err)
	}
	old.noteOthers(dir)
	return old
}

func (old *Old) leave(format string, args ...any) {
	old.Left = append(old.Left, fmt.Sprintf(format, args...))
}

// noteOthers names each folder of records that nothing above has dealt with.
func (old *Old) noteOthers(dir string) {
	handled := []string{"goals", "memory", "routing", "runtime"}
	for _, parent := range []string{"", "runtime"} {
		entries, _ := os.ReadDir(filepath.Join(dir, parent))
		for _, entry := range entries {
			name := filepath.Join(parent, entry.Name())
			switch inside, _ := os.ReadDir(filepath.Join(dir, name)); {
			case len(inside) == 0 || slices.Contains(handled, name) || strings.HasPrefix(entry.Name(), "."):
			case name == "skills":
				old.leave("the old skills, with any that you edited or added")
			default:
				old.leave("%s (%d entries)", filepath.ToSlash(name), len(inside))
			}
		}
	}
}

// Choose carries the old choices over to the settings, leaving out any that this omh does not know.
func (old *Old) Choose(s *record.Settings) {
	from := old.settings
	take(&s.SkillProfile, from.SkillProfile, vocab.SkillProfileValues)
	take(&s.DefaultExecutor, from.DefaultExecutor, vocab.ExecutorValues)
	take(&s.MemoryMode, from.MemoryMode, vocab.MemoryModeValues)
	if record.ID.Accepts(from.OperatingModel) {
		s.OperatingModelID = from.OperatingModel
	}
	s.DisabledFamilies = slices.DeleteFunc(slices.Clone(from.Capabilities.Disabled), func(f vocab.CapabilityFamily) bool {
		return !slices.Contains(vocab.CapabilityFamilyValues, f)
	})
}

func take[T comparable](setting *T, value T, known []T) {
	if slices.Contains(known, value) {
		*setting = value
	}
}

// Summary counts what Import would bring.
func (old *Old) Summary() string {
	return fmt.Sprintf("%d goal(s) and %d approved memory record(s)", len(old.goals), len(old.memories))
}

// Import stores the goals, memories and model chains. It can be repeated: what is there already stays as it is.
func (old *Old) Import(w *env.Writer) error {
	if old.chains != nil && len(old.chains.Categories) > 0 {
		if err := registry.ChainOverrides.Create(w.Store, "", old.chains); err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
	}
	if err := old.importGoals(w); err != nil {
		return err
	}
	return old.importMemories(w)
}

// filesIn matches a pattern below a folder whose own name may hold pattern characters.
func filesIn(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}
