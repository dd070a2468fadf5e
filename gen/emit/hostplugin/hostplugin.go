// Package hostplugin emits a plugin for each coding agent in the spec's table of hosts: Claude Code and Codex.
// One layout installs on both:
//
//	plugin_bundle/<host>/.claude-plugin/marketplace.json
//	plugin_bundle/<host>/<name>/.claude-plugin/plugin.json
//	plugin_bundle/<host>/<name>/hooks/hooks.json
//	plugin_bundle/<host>/<name>/skills/<skill>/SKILL.md
package hostplugin

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"

	"omh/gen/emit/schema"
	"omh/gen/ir"
	"omh/gen/output"
)

type object = map[string]any

// hookOperation answers the hosts' events. A spec without it, such as a team's pack, gets no hooks.
const hookOperation = "host-hook"

// A host is a row of the table AgentHosts.
type host struct {
	Host                string
	Hooks               []hook
	DescriptionLimit    int    `json:"description_limit"`
	SessionPlaceholder  string `json:"session_placeholder"`
	SkillDirPlaceholder string `json:"skill_dir_placeholder"`
}

type hook struct {
	Event, Matcher string
	Seconds        int
}

// Emit returns each host's marketplace, with the plugin in it.
func Emit(spec *ir.Spec) (output.Files, error) {
	hosts, err := rows[host](spec, "AgentHosts")
	if err != nil {
		return nil, err
	}
	shipped, err := shippedSkills(spec)
	if err != nil {
		return nil, err
	}
	files := output.Files{}
	var mistakes ir.Errors
	for _, h := range hosts {
		root := path.Join("plugin_bundle", h.Host)
		plugin := path.Join(root, spec.Product.Name)
		files[root+"/.claude-plugin/marketplace.json"] = schema.Marshal(marketplace(spec.Product), "  ")
		files[plugin+"/.claude-plugin/plugin.json"] = schema.Marshal(manifest(spec.Product), "  ")
		if ir.Find(spec.Ops, hookOperation) != nil {
			files[plugin+"/hooks/hooks.json"] = schema.Marshal(hookTable(spec.Product, h), "  ")
		}
		t, err := newTranslator(spec, h, shipped, &mistakes)
		if err != nil {
			return nil, err
		}
		for _, skill := range shipped {
			maps.Copy(files, t.skillFiles(path.Join(plugin, "skills", skill.Display), skill))
		}
	}
	return files, mistakes.Err()
}

func marketplace(product ir.Product) object {
	return object{
		"name": product.Name, "description": product.Description, "owner": object{"name": product.Name},
		"plugins": []object{{"name": product.Name, "source": "./" + product.Name, "description": product.Description}},
	}
}

func manifest(product ir.Product) object {
	return object{
		"name": product.Name, "version": product.Version, "description": product.Description,
		"author": object{"name": product.Name},
	}
}

// hookTable gives every event one command, which must stay the same from release to release: Codex asks the user
// to trust a hook again when it changes. The hosts take exit status 2 as "block", which a crash would also give.
func hookTable(product ir.Product, h host) object {
	command := fmt.Sprintf("%s %s %s || exit 1", product.Name, hookOperation, h.Host)
	events := object{}
	for _, hook := range h.Hooks {
		entry := object{"hooks": []object{{"type": "command", "command": command, "timeout": hook.Seconds}}}
		if hook.Matcher != "" {
			entry["matcher"] = hook.Matcher
		}
		events[hook.Event] = []object{entry}
	}
	return object{"hooks": events}
}

// rows decodes the rows of a table, which the spec need not have.
func rows[T any](spec *ir.Spec, name string) (decoded []T, err error) {
	table := ir.Find(spec.Tables, name)
	if table == nil {
		return nil, nil
	}
	data, err := json.Marshal(table.Rows)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &decoded)
	return decoded, err
}
