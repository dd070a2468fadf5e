package pyimport

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/toolrules"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const rulesFile = "rules/toolcall-rules.json"

type oldSettings struct {
	SkillProfile    vocab.SkillProfile `json:"skill_profile"`
	DefaultExecutor vocab.Executor     `json:"default_executor"`
	MemoryMode      vocab.MemoryMode   `json:"memory_mode"`
	OperatingModel  string             `json:"operating_model_id"`
	Capabilities    struct {
		Disabled []vocab.CapabilityFamily `json:"disabled_families"`
	} `json:"capability_policy"`
	OrgRules struct {
		Enabled bool   `json:"enabled"`
		Source  string `json:"source_path"`
		Key     string `json:"attestation_key_path"`
	} `json:"org_rule_source_policy"`
}

// readSettings also reads the model chains and the tool-call rules, whose files have kept their formats.
func (old *Old) readSettings() {
	for _, name := range []string{bundle.PythonManifest, bundle.PythonSettings} {
		if err := read(filepath.Join(old.dir, name), &old.settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
			old.leave("the settings in %s, which cannot be read", name)
		}
	}
	org := &old.settings.OrgRules
	if org.Enabled && (!filepath.IsAbs(org.Source) || org.Key != "" && !filepath.IsAbs(org.Key)) {
		org.Enabled = false
		old.leave("the organisation's rules, which are not named by full paths; " +
			"run `omh settings set --org-rule-source`")
	}
	var err error
	old.chains, err = registry.ChainOverrides.Get(store.Reader{Root: old.dir}, "")
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		old.leave("your model chains: %v", err)
	}
	old.rules, err = readText(filepath.Join(old.dir, rulesFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		old.leave("your tool-call rules: %v", err)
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
	for _, family := range vocab.CapabilityFamilyValues {
		if slices.Contains(from.Capabilities.Disabled, family) && !slices.Contains(s.DisabledFamilies, family) {
			s.DisabledFamilies = append(s.DisabledFamilies, family)
		}
	}
	if org := from.OrgRules; org.Enabled {
		s.OrgRuleSource, s.AttestationKeyPath = old.afterMove(org.Source), old.afterMove(org.Key)
	}
}

// afterMove follows a file that lay in the old home to where that goes.
func (old *Old) afterMove(path string) string {
	if inside, err := filepath.Rel(old.home, path); err == nil && filepath.IsLocal(inside) {
		return filepath.Join(old.aside, inside)
	}
	return path
}

func take[T comparable](setting *T, value T, known []T) {
	if slices.Contains(known, value) {
		*setting = value
	}
}

func (old *Old) hasChains() bool { return old.chains != nil && len(old.chains.Categories) > 0 }

func (old *Old) importSettings(w *env.Writer) error {
	if old.hasChains() {
		err := registry.ChainOverrides.Create(w.Store, "", old.chains)
		if err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
	}
	if path := toolrules.Path(&w.Reader); old.rules != "" && !disk.Taken(path) {
		return store.WriteFile(path, []byte(old.rules), 0o600)
	}
	return nil
}
