// Package omh embeds what setup installs, and runs the generator.
package omh

import "embed"

//go:generate go run ./cmd/omhgen

// Skills holds skills/<name>/SKILL.md and each skill's references.
//
//go:embed skills
var Skills embed.FS

// Plugin holds plugin_bundle/. The files are named by pattern because a folder would leave out __init__.py.
//
//go:embed plugin_bundle/*.py plugin_bundle/plugin.yaml plugin_bundle/tables.json
var Plugin embed.FS

// AgentPlugins holds plugin_bundle/<host>/ for Claude Code and Codex.
//
//go:embed all:plugin_bundle/claude-code all:plugin_bundle/codex
var AgentPlugins embed.FS
