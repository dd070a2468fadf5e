package skillcheck

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"omh/gen/skilldir"
	"omh/runtime/kit/codec"
)

func (k *check) frontMatter() {
	k.name()
	k.description()
	page := k.folder.Page
	for _, item := range page.Items("platforms") {
		if !slices.Contains(k.rules.Platforms, strings.ToLower(item.Value)) {
			cause := fmt.Sprintf("%q is no operating system, so Hermes never matches it", item.Value)
			k.atKey("platforms", FrontMatter, cause, "use "+codec.Join(k.rules.Platforms))
		}
	}
	for _, key := range []string{"metadata", "metadata.hermes"} {
		node := skilldir.Lookup(page.Front, key)
		if node != nil && node.Kind != yaml.MappingNode && node.Tag != "!!null" {
			k.atKey(key, FrontMatter, key+" is not a map, so Hermes ignores it", "put keys below it")
		}
	}
	for _, item := range page.Items(skilldir.ToolsKey) {
		if !k.isTool(item.Value) && !strings.HasPrefix(item.Value, "mcp_") && !strings.HasPrefix(item.Value, "omh_") {
			cause := "Hermes has no tool " + item.Value + ", so it hides this skill"
			k.atKey(skilldir.ToolsKey, Tool, cause, suggestion(item.Value, k.rules.Tools.Names, "name one that it has"))
		}
	}
}

func (k *check) isTool(name string) bool {
	return slices.Contains(k.rules.Tools.Names, name) || slices.Contains(k.rules.Tools.Others, name)
}

// suggestion returns the name that a word is a slip for, as a fix, or else the other fix.
func suggestion(word string, names []string, otherwise string) string {
	return cmp.Or(strings.TrimPrefix(codec.DidYouMean(word, names), "; "), otherwise)
}

func (k *check) name() {
	name := k.folder.Page.Text("name")
	switch {
	case name == "":
		k.atKey("name", Name, "the skill has no name", "add name: "+k.folder.Name)
	case !k.rules.Name.MatchString(name):
		cause := fmt.Sprintf("%q is not a name that Hermes accepts", name)
		k.atKey("name", Name, cause, "use at most 64 lower-case letters, digits and hyphens")
	case slices.Contains(k.rules.Commands, name):
		k.atKey("name", Name, "/"+name+" is a command of Hermes, so it cannot call this skill", "choose another name")
	case name != k.folder.Name:
		cause := fmt.Sprintf("the skill is named %s and its folder %s, which the Agent Skills format forbids",
			name, k.folder.Name)
		k.atKey("name", Name, cause, "make the two equal")
	}
}

func (k *check) description() {
	const ellipsis = 3
	description := []rune(strings.TrimSpace(k.folder.Page.Text("description")))
	limit := k.rules.DescriptionChars
	switch {
	case len(description) == 0:
		k.atKey("description", Description, "the skill has no description", "say in a few words when to use it")
	case len(description) > limit:
		cause := fmt.Sprintf("the description has %d characters, and the model sees only %q",
			len(description), string(description[:limit-ellipsis])+"...")
		k.atKey("description", Description, cause, fmt.Sprintf("shorten it to %d", limit))
	}
}

func (k *check) size() {
	page := k.folder.Files[0]
	if length := utf8.RuneCount(page.Data); length > k.rules.PageChars {
		cause := fmt.Sprintf("SKILL.md has %d characters, and Hermes' limit is %d", length, k.rules.PageChars)
		k.add(place{page.Source, 1, 1}, Size, cause, "move the details to references/")
	}
	total := 0
	for _, file := range k.folder.Files {
		total += len(file.Data)
		if slices.Contains(k.rules.BinaryEndings, strings.ToLower(path.Ext(file.Name))) {
			k.add(place{file.Source, 1, 1}, Scanner, "Hermes' install scanner blocks a binary file", "leave it out")
		}
	}
	if total > k.rules.InstallBytes {
		cause := fmt.Sprintf("the skill has %d KiB, and Hermes' install scanner blocks more than %d",
			total>>10, k.rules.InstallBytes>>10)
		k.add(place{page.Source, 1, 1}, Size, cause, "leave out the largest files")
	}
}
