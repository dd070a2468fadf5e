package hermes

import (
	"cmp"
	"fmt"
	"maps"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omh/runtime/kit/disk"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// A Config is what Hermes would understand from a home's config.yaml. It holds
// only the settings below, so no API key can be printed through it.
type Config struct {
	Exists bool
	Digest string // of the file, as managed.Change has it
	// RepeatedKey is set if a key appears twice. Hermes 0.19 takes the last, as
	// this Config does; later versions reject the whole file.
	RepeatedKey error

	ExternalDirs    []string // skill roots that Hermes uses, resolved and in order
	MissingDirs     []string // listed, but dropped because they are not folders
	DisabledSkills  []string
	EnabledPlugins  []string
	DisabledPlugins []string
	PluginsIsolated bool // they run in a process apart from Hermes (hermes_cli/plugin_isolation.py)
	MCPServers      []string
	Models          Models
	Tools           Tools
	Skills          SkillChoices
}

// PluginEnabled reports whether Hermes would try to load the plugin.
func (c Config) PluginEnabled(name string) bool {
	return slices.Contains(c.EnabledPlugins, name) && !slices.Contains(c.DisabledPlugins, name)
}

// ConfigFile is the home's config.yaml as something to edit.
func (h Home) ConfigFile(undoDir string) managed.Config {
	return managed.Config{Path: h.ConfigPath(), Format: splice.YAML, UndoDir: undoDir}
}

// AddSkillRoot is the edit that makes Hermes scan dir for skills.
func AddSkillRoot(dir string) splice.Edit {
	return splice.Append([]string{"skills", "external_dirs"}, dir)
}

// EnablePlugin is the edit that makes Hermes load a plugin.
func EnablePlugin(name string) splice.Edit {
	return splice.Append([]string{"plugins", "enabled"}, name)
}

// ReadConfig reads h's config.yaml; a missing file is an empty one. If the error
// wraps a *splice.Refusal, Hermes would run on its defaults.
func (e Env) ReadConfig(h Home) (Config, error) {
	data, exists, err := h.ConfigFile("").Read()
	if err != nil {
		return Config{}, err
	}
	own, repeated, err := splice.DecodeYAML(data)
	if err != nil {
		return Config{Exists: true}, fmt.Errorf("%s: %w", h.ConfigPath(), err)
	}
	config := Config{Exists: exists, Digest: managed.Digest(data), RepeatedKey: repeated}

	// Skill discovery reads the user's file alone (agent/skill_utils.py).
	skills := settings{e, own}.section("skills")
	config.Skills = readSkillChoices(h, skills)
	config.DisabledSkills = stringOrList(skills.values["disabled"])
	for _, entry := range stringOrList(skills.values["external_dirs"]) {
		switch dir := e.SkillRoot(h, entry); {
		case !disk.IsDir(dir):
			config.MissingDirs = append(config.MissingDirs, dir)
		case dir != disk.Resolve(h.SkillsDir()) && !slices.Contains(config.ExternalDirs, dir):
			config.ExternalDirs = append(config.ExternalDirs, dir)
		}
	}

	all := settings{e, overlaid(own, e.adminOverlay())}
	config.EnabledPlugins = all.section("plugins").list("enabled")
	config.DisabledPlugins = all.section("plugins").list("disabled")
	config.PluginsIsolated = all.section("plugins").text("isolation") == "host"
	config.MCPServers = all.section("mcp_servers").keys()
	config.Tools = readTools(all)
	config.Models = readModels(all)
	return config, nil
}

// adminOverlay returns the machine-wide settings that override the user's.
// Hermes ignores an overlay that it cannot read (hermes_cli/managed_scope.py).
func (e Env) adminOverlay() map[string]any {
	values, _ := Home{cmp.Or(e.get("HERMES_MANAGED_DIR"), "/etc/hermes")}.ConfigFile("").Values()
	return values
}

func overlaid(base, over map[string]any) map[string]any {
	out := maps.Clone(base)
	for key, value := range over {
		baseSection, baseIsSection := out[key].(map[string]any)
		if section, ok := value.(map[string]any); ok && baseIsSection {
			value = overlaid(baseSection, section)
		}
		out[key] = value
	}
	return out
}

// SkillRoot returns the folder that an entry of skills.external_dirs stands for.
func (e Env) SkillRoot(h Home, entry string) string {
	pattern := `\$(\w+)|\$\{([^}]*)\}`
	if e.OS == "windows" {
		pattern += `|%([^%]+)%`
	}
	dir := strings.TrimSpace(entry)
	if strings.ContainsAny(dir, "$%") {
		dir = e.expand(regexp.MustCompile(pattern), dir)
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(dir), "~"); ok {
		name, below, _ := strings.Cut(rest, "/")
		if name == "" && e.UserHome() != "" {
			dir = filepath.Join(e.UserHome(), below)
		} else if account, err := user.Lookup(name); err == nil {
			dir = filepath.Join(account.HomeDir, below)
		}
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(h.Dir, dir)
	}
	return disk.Resolve(filepath.Clean(dir))
}

// expand replaces references to variables. One that is not set stays as written.
func (e Env) expand(reference *regexp.Regexp, s string) string {
	return reference.ReplaceAllStringFunc(s, func(match string) string {
		if value, ok := e.Lookup(strings.Trim(match, "${}%")); ok {
			return value
		}
		return match
	})
}

var bracedVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]+\}`) })

// settings is one mapping of the config. A value of the wrong type reads as absent.
type settings struct {
	env    Env
	values map[string]any
}

func (s settings) section(key string) settings {
	values, _ := s.values[key].(map[string]any)
	return settings{s.env, values}
}

func (s settings) keys() []string { return slices.Sorted(maps.Keys(s.values)) }

func (s settings) text(key string) string { return s.expanded(scalarText(s.values[key])) }

func (s settings) expanded(value string) string {
	if strings.Contains(value, "${") {
		return s.env.expand(bracedVariable(), value)
	}
	return value
}

// list reads a setting for which Hermes takes nothing but a list.
func (s settings) list(key string) []string {
	items, _ := s.values[key].([]any)
	var out []string
	for _, item := range items {
		if name, ok := item.(string); ok {
			out = append(out, s.expanded(name))
		}
	}
	return out
}

// stringOrList reads a setting in which one string counts as a list of one.
func stringOrList(value any) []string {
	items, _ := value.([]any)
	if lone, ok := value.(string); ok {
		items = []any{lone}
	}
	var out []string
	for _, item := range items {
		if text := scalarText(item); text != "" {
			out = append(out, text)
		}
	}
	return out
}

func scalarText(value any) string {
	if literal, ok := value.(splice.Literal); ok {
		return string(literal)
	}
	text, _ := value.(string)
	return strings.TrimSpace(text)
}
