package hermes

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"omh/runtime/kit/managed/splice"
)

// A SkillFile is what Hermes understands from a SKILL.md (agent/skill_utils.py, tools/skills_tool.py).
type SkillFile struct {
	Name        string // "" if the file gives none; Hermes then uses the folder's
	FormerNames string // metadata.former-names, which `omhgen rename` writes; separated by spaces
	Description string
	Tags        []string
	Body        string
	Needs       Needs
}

// Needs are what a skill declares that it cannot work without.
type Needs struct {
	Systems      []string `json:",omitempty"` // any of macos, linux and windows
	Environments []string `json:",omitempty"` // any of kanban, docker and s6
	Programs     []string `json:",omitempty"`
	Variables    []string `json:",omitempty"`
	Tools        []string `json:",omitempty"`
	Toolsets     []string `json:",omitempty"`
	// FallbackFor lists the tools and toolsets that make the skill needless.
	FallbackFor []string `json:",omitempty"`
}

// maxFrontMatterBytes bounds what is given to the YAML parser.
const maxFrontMatterBytes = 16 << 10

// ParseSkillFile reads the text of a SKILL.md. It refuses one from which nothing could be routed.
func ParseSkillFile(text string) (SkillFile, error) {
	block, body, err := cutFrontMatter(text)
	if err != nil {
		return SkillFile{}, err
	}
	values := frontMatterValues(block)
	top := settings{values: values}
	own, prerequisites := top.section("metadata").section("hermes"), top.section("prerequisites")
	file := SkillFile{
		Name:        scalarText(values["name"]),
		FormerNames: scalarText(top.section("metadata").values["former-names"]),
		Description: scalarText(values["description"]),
		Tags:        slices.Concat(stringOrList(own.values["tags"]), stringOrList(values["tags"])),
		Body:        body,
		Needs: Needs{
			Systems:      stringOrList(values["platforms"]),
			Environments: stringOrList(values["environments"]),
			Programs:     stringOrList(prerequisites.values["commands"]),
			Variables: slices.Concat(
				stringOrList(prerequisites.values["env_vars"]),
				requiredNames(values["required_environment_variables"])),
			Tools:    stringOrList(own.values["requires_tools"]),
			Toolsets: stringOrList(own.values["requires_toolsets"]),
			FallbackFor: slices.Concat(
				stringOrList(own.values["fallback_for_tools"]), stringOrList(own.values["fallback_for_toolsets"])),
		},
	}
	if file.Description == "" && strings.TrimSpace(body) == "" {
		return SkillFile{}, errors.New("it has neither a description nor a body")
	}
	return file, nil
}

// cutFrontMatter splits a file at the end of its block of YAML. A file need not have one.
func cutFrontMatter(text string) (block, body string, err error) {
	rest, opened := strings.CutPrefix(text, "---")
	if !opened {
		return "", text, nil
	}
	block, body, closed := strings.Cut(rest, "\n---")
	switch {
	case !closed:
		return "", "", errors.New("its front matter has no closing ---")
	case len(block) > maxFrontMatterBytes:
		return "", "", errors.New("its front matter is larger than 16 KiB")
	}
	return block + "\n", body, nil
}

// frontMatterValues decodes a block. Like Hermes, it splits each line at its first colon when that is not valid YAML.
func frontMatterValues(block string) map[string]any {
	if values, err := splice.YAML.Decode([]byte(block)); err == nil {
		return values
	}
	values := map[string]any{}
	for line := range strings.Lines(block) {
		key, value, found := strings.Cut(line, ":")
		if !found {
			continue
		}
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		values[key] = value
		if list, isList := strings.CutPrefix(value, "["); isList && key != "description" {
			var items []any
			for item := range strings.SplitSeq(strings.TrimSuffix(list, "]"), ",") {
				items = append(items, item)
			}
			values[key] = items
		}
	}
	return values
}

// requiredNames reads a list whose items are names, or mappings with a name that may be marked optional.
func requiredNames(value any) []string {
	items, _ := value.([]any)
	var names []string
	for _, item := range items {
		fields, _ := item.(map[string]any)
		name := cmp.Or(scalarText(item), scalarText(fields["name"]), scalarText(fields["env_var"]))
		if name != "" && fields["optional"] != true {
			names = append(names, name)
		}
	}
	return names
}
