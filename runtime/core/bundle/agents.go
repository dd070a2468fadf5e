package bundle

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/host/hermes"
	"omh/runtime/host/shell"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// An Agent is Claude Code or Codex, with the folder that holds its settings.
type Agent struct {
	*record.AgentHostRow
	Dir string // absolute; it need not exist
}

// FindAgent returns a host as it would start from this shell. Its Dir is empty if the environment does not say.
func FindAgent(host vocab.AgentHost) Agent {
	agent := Agent{AgentHostRow: policy.AgentHostsRow(host)}
	if chosen := strings.TrimSpace(os.Getenv(agent.FolderVariable)); chosen != "" {
		agent.Dir, _ = filepath.Abs(chosen)
	} else if user := hermes.ProcessEnv().UserHome(); user != "" {
		agent.Dir = filepath.Join(user, agent.Folder)
	}
	return agent
}

// Title is the name that people know the host by.
func (a Agent) Title() string { return a.Host.Meaning() }

// PluginID is what a host's config calls the plugin: its name, and that of its marketplace.
const PluginID = policy.Name + "@" + policy.Name

// Syntax returns the format that edits a kind of config.
func Syntax(format vocab.ConfigFormat) splice.Format {
	if format == vocab.ConfigFormatToml {
		return splice.TOML
	}
	return splice.JSON
}

// AgentRecordsDir holds the manifests of a host's plugin, one for each folder that it was installed in.
func (l Layout) AgentRecordsDir(host vocab.AgentHost) string {
	return filepath.Join(l.RecordsDir(), string(host))
}

// Agents lists the hosts that the plugin was installed in.
func (l Layout) Agents() (agents []Agent, err error) {
	for _, host := range vocab.AgentHostValues {
		roots, err := managed.Roots(l.AgentRecordsDir(host))
		if err != nil {
			return nil, err
		}
		row := policy.AgentHostsRow(host)
		for _, root := range roots {
			dir := strings.TrimSuffix(root, filepath.FromSlash("/"+row.PluginFolder))
			agents = append(agents, Agent{row, dir})
		}
	}
	return agents, nil
}

// AgentConfig is the host's config, as something to edit.
func (l Layout) AgentConfig(a Agent) managed.Config {
	file := filepath.Join(a.Dir, a.ConfigFile)
	return managed.Config{Path: file, Format: Syntax(a.ConfigFormat), UndoDir: l.UndoDir()}
}

// AgentEdits are what the host's config needs to load the plugin. They equal those of its own plugin commands.
func (l Layout) AgentEdits(a Agent) []splice.Edit {
	if !a.NeedsMarketplace {
		return nil
	}
	source := map[string]any{"source_type": "local", "source": l.Marketplace(a.Host).Root}
	return []splice.Edit{
		splice.Set([]string{"marketplaces", policy.Name}, source),
		splice.Set([]string{"plugins", PluginID}, map[string]any{"enabled": true}),
	}
}

// AgentPlugin is the tree of the plugin in a host's folder.
func (l Layout) AgentPlugin(a Agent) managed.Tree {
	root := filepath.Join(a.Dir, filepath.FromSlash(a.PluginFolder))
	tree := managed.Tree{
		Root:     root,
		Manifest: managed.RecordPath(l.AgentRecordsDir(a.Host), root),
		Stage:    filepath.Join(a.Dir, ".omh-staged"),
	}
	if !a.NeedsMarketplace { // otherwise it is a cache, which the host may overwrite
		tree.Originals = strings.TrimSuffix(tree.Manifest, ".json") + ".originals"
	}
	return tree
}

// Marketplace is the tree that a host's config names as the plugin's source.
func (l Layout) Marketplace(host vocab.AgentHost) managed.Tree {
	return l.tree(string(host) + "-marketplace")
}

// AgentPluginFiles returns the files of [Layout.AgentPlugin].
func (l Layout) AgentPluginFiles(a Agent, s *record.Settings) ([]managed.File, error) {
	below := "."
	if a.NeedsMarketplace {
		below = path.Join(policy.Name, policy.Version)
	}
	return l.agentFiles(a.Host, s, policy.Name, below)
}

// MarketplaceFiles returns the files of [Layout.Marketplace].
func (l Layout) MarketplaceFiles(host vocab.AgentHost, s *record.Settings) ([]managed.File, error) {
	return l.agentFiles(host, s, ".", ".")
}

// agentFiles returns a part of a host's bundle, as the settings and this home change it.
func (l Layout) agentFiles(host vocab.AgentHost, s *record.Settings, from, to string) ([]managed.File, error) {
	files, err := filesBelow(omh.AgentPlugins, path.Join("plugin_bundle", string(host), from), to)
	if err != nil {
		return nil, err
	}
	on := map[string]bool{}
	for _, skill := range settings.EnabledSkills(s) {
		on[skill.Display] = true
	}
	files = slices.DeleteFunc(files, func(file managed.File) bool {
		_, inSkills, isSkill := strings.Cut(file.Source, "/skills/")
		display, _, _ := strings.Cut(inSkills, "/")
		return isSkill && !on[display]
	})
	for i, file := range files {
		if path.Base(file.Path) != "hooks.json" {
			continue
		}
		hooks, err := file.Read()
		if err != nil {
			return nil, err
		}
		files[i] = managed.File{Path: file.Path, Data: l.withOwnBinary(hooks)}
	}
	return withRouting(files, s)
}

// withOwnBinary makes the commands of a hook table run this home's copy of omh, whatever the host's PATH.
func (l Layout) withOwnBinary(hooks []byte) []byte {
	inString := func(path string) string {
		quoted, _ := json.Marshal(shell.Join([]string{filepath.ToSlash(path)}))
		return string(bytes.TrimSuffix(quoted[1:], []byte(`"`)))
	}
	return []byte(strings.NewReplacer(
		`"`+policy.Name+" ", `"`+inString(l.BinaryPath())+" ",
		" || ", " --omh-home "+inString(l.Root)+" || ",
	).Replace(string(hooks)))
}
