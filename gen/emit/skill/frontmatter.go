package skill

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"omh/gen/ir"
	"omh/gen/skilldir"
)

// frontMatter puts each fact of a skill under the key at which Hermes reads it.
func frontMatter(spec *ir.Spec, s *ir.Skill) string {
	description := ir.YAMLString(s.Description)
	description.Style = yaml.DoubleQuotedStyle
	front := &yaml.Node{Kind: yaml.MappingNode}
	if s.FrontMatter != nil {
		front = s.FrontMatter
	}
	related := make([]string, len(s.Related))
	for i, name := range s.Related {
		related[i] = ir.Find(spec.Skills, name).Display
	}
	for _, list := range []struct {
		key   string
		items []string
	}{
		{skilldir.ProgramsKey, s.Needs.Programs},
		{skilldir.VariablesKey, s.Needs.Variables},
		{skilldir.TagsKey, s.Tags},
		{skilldir.RelatedKey, related},
		{skilldir.ToolsKey, s.Needs.Tools},
	} {
		if len(list.items) > 0 {
			front = with(front, list.key, listOf(list.items))
		}
	}
	if len(s.FormerNames) > 0 {
		// The Agent Skills format allows only strings in metadata.
		front = with(front, skilldir.FormerNamesKey, ir.YAMLString(strings.Join(s.FormerNames, " ")))
	}
	opening := []*yaml.Node{ir.YAMLString("name"), ir.YAMLString(s.Display), ir.YAMLString("description"), description}
	front = &yaml.Node{Kind: yaml.MappingNode, Content: slices.Concat(opening, front.Content)}

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(front); err != nil {
		panic(err) // the nodes hold only valid UTF-8, and no alias
	}
	return text.String()
}

func listOf(items []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		list.Content = append(list.Content, ir.YAMLString(item))
	}
	return list
}

// with returns a copy of a map that has a value at a dotted path of keys.
func with(mapping *yaml.Node, path string, value *yaml.Node) *yaml.Node {
	changed := &yaml.Node{Kind: yaml.MappingNode}
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		changed.Content = slices.Clone(mapping.Content)
	}
	key, deeper, isNested := strings.Cut(path, ".")
	if isNested {
		value = with(skilldir.Lookup(changed, key), deeper, value)
	}
	for i := 0; i < len(changed.Content); i += 2 {
		if changed.Content[i].Value == key {
			changed.Content[i+1] = value
			return changed
		}
	}
	changed.Content = append(changed.Content, ir.YAMLString(key), value)
	return changed
}
