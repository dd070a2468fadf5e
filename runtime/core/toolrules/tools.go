package toolrules

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Covers reports whether the rule applies to a tool, by its own name or by one that people take for it.
func (r Rule) Covers(tool string) bool {
	namesIt := func(written string) bool { return names(written, tool) }
	return len(r.Tools) == 0 || slices.ContainsFunc(r.Tools, namesIt)
}

// names reports whether a name that a user wrote stands for a tool.
func names(written, tool string) bool {
	for _, alias := range policy.ToolAliases {
		if slices.Contains(alias.Tools, tool) && slices.Contains(alias.Names, normal(written)) {
			return true
		}
	}
	matches, _ := path.Match(normal(written), normal(tool))
	return matches
}

// normal evens out what differs between the spellings of one tool: Hermes writes the - of an
// MCP server as _, and its versions join the parts of a name with _ or with __.
func normal(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "-", "_"), "__", "_")
}

// knownTools lists the tools of Hermes and of omh.
func knownTools() []string {
	known := slices.Clone(policy.HermesTools)
	for _, spec := range op.All {
		if spec.Surfaces&env.Plugin != 0 {
			known = append(known, spec.Tool)
		}
	}
	return known
}

// mcpTools returns a pattern for the tools of each MCP server, in every profile, since they share the rules.
func mcpTools(hermesHome string) (patterns []string) {
	host := hermes.ProcessEnv()
	unsafe := regexp.MustCompile(`\W`) // as in tools/mcp_tool.py
	for _, home := range host.Profiles(hermes.Home{Dir: hermesHome}) {
		config, _ := host.ReadConfig(home) // Hermes, too, starts no server from a file that it cannot read.
		for _, server := range config.MCPServers {
			patterns = append(patterns, "mcp__"+unsafe.ReplaceAllString(server, "_")+"__*")
		}
	}
	return patterns
}

// checkTool refuses a name that may match no call, ever: its author would trust a guard that is not there.
func checkTool(written string, known []string, mcpTools func() []string) error {
	start, _, wild := strings.Cut(normal(written), "*")
	isNamed := func(tool string) bool { return names(written, tool) }
	isServed := func(pattern string) bool {
		return names(pattern, start) || wild && start != "" && strings.HasPrefix(normal(pattern), start)
	}
	switch {
	case strings.Trim(normal(written), "abcdefghijklmnopqrstuvwxyz0123456789_*") != "":
		return fmt.Errorf("%s is not a tool's name; use letters, digits, _, - and *", codec.Quote(written))
	case wild && start == "mcp_", slices.ContainsFunc(known, isNamed), slices.ContainsFunc(mcpTools(), isServed):
		return nil
	case strings.HasPrefix(start, "mcp_"):
		return fmt.Errorf("%s names no tool of Hermes' MCP servers (%s); correct it, or list it under other_tools",
			codec.Quote(written), cmp.Or(strings.Join(mcpTools(), ", "), "it has none"))
	}
	return fmt.Errorf("Hermes has no tool %s%s", codec.Quote(written), //nolint:staticcheck // Hermes is a name.
		cmp.Or(codec.DidYouMean(written, known), "; correct it, or list it under other_tools if a plugin adds it"))
}
