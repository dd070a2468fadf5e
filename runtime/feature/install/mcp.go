package install

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/managed/splice"
)

// MCPManifest implements op.InstallHandler.
func (Area) MCPManifest(r *env.Reader, args *op.MCPManifestArgs) (*record.MCPManifest, error) {
	manifest := &record.MCPManifest{Name: policy.Name, Version: policy.Version, Server: launch(r, args.MCPLaunchChoice)}
	for _, spec := range op.All {
		if spec.Surfaces&env.MCP != 0 {
			manifest.Tools = append(manifest.Tools, record.MCPToolListing{Name: spec.Tool, Description: spec.Summary})
		}
	}
	return manifest, nil
}

// MCPConfigRecipe implements op.InstallHandler.
func (Area) MCPConfigRecipe(r *env.Reader, args *op.MCPConfigRecipeArgs) (*record.MCPRecipe, error) {
	host := mcpHost(args.Host)
	server := launch(r, args.MCPLaunchChoice)
	snippet, _, err := bundle.Syntax(host.Format).Apply(nil, serverEntry(host, server))
	recipe := &record.MCPRecipe{
		Host: args.Host, ConfigFormat: host.Format, Server: server, SnippetText: string(snippet),
	}
	for _, name := range host.UserFiles {
		recipe.TargetPaths = append(recipe.TargetPaths, filepath.ToSlash(filepath.Join("~", host.Folder, name)))
	}
	recipe.TargetPaths = append(recipe.TargetPaths, host.ProjectFiles...)
	return recipe, err
}

// launch says how to start the server. Hosts pass on little of the environment, so the
// command is a full path and the homes are arguments.
func launch(r *env.Reader, choice record.MCPLaunchChoice) record.MCPLaunch {
	server := record.MCPLaunch{Command: cmp.Or(choice.Command, policy.Name), Args: []string{"mcp", "serve"}}
	if choice.Portable {
		return server
	}
	if installed := bundle.In(r.Home).BinaryPath(); choice.Command == "" && disk.Taken(installed) {
		server.Command = installed
	}
	server.Args = append(server.Args, "--omh-home", r.Home.Root)
	if r.HermesHome != "" {
		server.Args = append(server.Args, "--hermes-home", r.HermesHome)
	}
	return server
}

func mcpHost(name vocab.MCPHost) *record.MCPHostConfig {
	return policy.MCPHostConfigsRow(cmp.Or(name, vocab.MCPHostGeneric))
}

func serverEntry(host *record.MCPHostConfig, server record.MCPLaunch) splice.Edit {
	var args []any
	for _, arg := range server.Args {
		args = append(args, arg)
	}
	entry := map[string]any{"command": server.Command, "args": args}
	if host.CommandIsList {
		entry = map[string]any{"type": "local", "command": append([]any{server.Command}, args...), "enabled": true}
	}
	return splice.Set([]string{host.ServersKey, policy.Name}, entry)
}

// addMCP plans the entry in an MCP host's config, if any of setup's MCP flags was given.
func (p *plan) addMCP(args *op.SetupArgs) error {
	if !args.WithMCP && args.MCPHost == "" && args.MCPConfigPath == "" && args.MCPCommand == "" {
		return nil
	}
	host := mcpHost(args.MCPHost)
	path := p.hostConfigPath(host)
	if args.MCPConfigPath != "" {
		path = p.w.Abs(args.MCPConfigPath)
	}
	if path == "" {
		p.warn("No MCP host was named, so no host's config was edited. " +
			"Add --mcp-host, or paste `omh mcp config-recipe` yourself.")
		return nil
	}
	server := launch(&p.w.Reader, record.MCPLaunchChoice{Command: cmp.Or(args.MCPCommand, p.BinaryPath())})
	config := managed.Config{Path: path, Format: bundle.Syntax(host.Format), UndoDir: p.UndoDir()}
	return p.extendConfig(config, managed.Request{Add: []splice.Edit{serverEntry(host, server)}}, nil)
}

// hostConfigPath returns the file that a host reads for this scope, or "" if there is no telling.
func (p *plan) hostConfigPath(host *record.MCPHostConfig) string {
	folder, names := strings.TrimSpace(os.Getenv(host.FolderVariable)), host.UserFiles
	switch user := p.env.UserHome(); {
	case p.w.Project:
		folder, names = p.w.Dir, host.ProjectFiles
	case folder == "" && user != "":
		folder = filepath.Join(user, host.Folder)
	}
	if folder == "" || len(names) == 0 {
		return ""
	}
	for _, name := range names {
		if path := p.w.Abs(filepath.Join(folder, name)); disk.Taken(path) {
			return path
		}
	}
	return p.w.Abs(filepath.Join(folder, names[0]))
}
