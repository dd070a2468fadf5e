package hermes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"omh/generated/policy"
)

// LocalBackend is the terminal backend that runs commands on this machine.
const LocalBackend = "local"

// Tools are the settings that decide what Hermes' model can do.
type Tools struct {
	TerminalBackend string
	// ShellInitFiles are read by the terminal's login shell, after the system's own profile.
	ShellInitFiles []string
	// NoSendBack is set when agent.max_verify_nudges is 0, so that no plugin can keep a turn going.
	NoSendBack bool

	byPlatform   map[string][]string // platform_toolsets
	knownPlugins map[string][]string // known_plugin_toolsets
	disabled     []string            // agent.disabled_toolsets
}

func readTools(config settings) Tools {
	terminal := config.section("terminal")
	backend := cmp.Or(terminal.text("backend"), terminal.text("env_type"), config.env.get("TERMINAL_ENV"), LocalBackend)
	tools := Tools{
		TerminalBackend: backend,
		ShellInitFiles:  terminal.list("shell_init_files"),
		NoSendBack:      config.section("agent").text("max_verify_nudges") == "0",
		byPlatform:      config.section("platform_toolsets").lists(),
		knownPlugins:    config.section("known_plugin_toolsets").lists(),
		disabled:        config.section("agent").list("disabled_toolsets"),
	}
	if len(tools.ShellInitFiles) == 0 && terminal.values["auto_source_bashrc"] != false {
		tools.ShellInitFiles = []string{"~/.profile", "~/.bash_profile", "~/.bashrc"} // tools/environments/local.py
	}
	return tools
}

// Platforms lists the command line, and then each other platform that has a list of toolsets of its own.
func (c Config) Platforms() []string {
	listed := slices.Sorted(maps.Keys(c.Tools.byPlatform))
	return append([]string{"cli"}, slices.DeleteFunc(listed, func(name string) bool { return name == "cli" })...)
}

// HasToolset reports whether the model has one of Hermes' core toolsets, such as terminal or skills, or omh's own,
// on a platform (hermes_cli/tools_config.py).
func (c Config) HasToolset(platform, toolset string) bool {
	listed, chosen := c.Tools.byPlatform[platform]
	switch {
	case slices.Contains(c.Tools.disabled, toolset):
		return false
	case slices.Contains(listed, toolset):
		return true
	case toolset == policy.Name: // a plugin's toolset is on until the user has been offered it and left it out
		return !slices.Contains(c.Tools.knownPlugins[platform], toolset)
	}
	return !chosen || slices.ContainsFunc(listed, func(group string) bool { return includes(group, toolset) })
}

// includes reports whether a toolset that groups others holds a core toolset (toolsets.py).
func includes(group, toolset string) bool {
	switch group {
	case "all", "*", "coding":
		return true
	case "debugging":
		return toolset == "terminal" || toolset == "file" || toolset == "web"
	}
	return strings.HasPrefix(group, "hermes-")
}

// lists reads a mapping whose values are lists. Hermes treats any other value as absent.
func (s settings) lists() map[string][]string {
	found := map[string][]string{}
	for key, value := range s.values {
		if _, isList := value.([]any); isList {
			found[key] = s.list(key)
		}
	}
	return found
}
