package skilldir

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"omh/runtime/kit/codec"
)

// The keys of the front matter that omhgen has fields for, as dotted paths.
const (
	TagsKey        = "metadata.hermes.tags"
	RelatedKey     = "metadata.hermes.related_skills"
	ToolsKey       = "metadata.hermes.requires_tools"
	ProgramsKey    = "prerequisites.commands"
	VariablesKey   = "prerequisites.env_vars"
	FormerNamesKey = "metadata.former-names"
)

// A Page is a SKILL.md, taken apart.
type Page struct {
	Front    *yaml.Node // a map with no alias in it. Its lines count from the top of the file
	Body     string     // with Unix line ends
	BodyLine int
}

// A PageError is why Hermes cannot read a SKILL.md as its author meant.
type PageError struct {
	Line       int
	Cause, Fix string
}

func (e *PageError) Error() string { return fmt.Sprintf("line %d: %s; %s", e.Line, e.Cause, e.Fix) }

const (
	maxFrontBytes  = 256 << 10
	maxFrontValues = 20000 // once aliases are written out
)

var (
	closingLine = regexp.MustCompile(`\n---[ \t]*\n`)
	yamlFailure = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
)

// ParsePage reads a SKILL.md as Hermes does.
func ParsePage(data []byte) (*Page, *PageError) {
	text, err := codec.Text(data)
	if err != nil {
		cause, fix, _ := strings.Cut(err.Error(), "; ")
		return nil, &PageError{1, cause, fix}
	}
	text = codec.UnixLines(text)
	if !strings.HasPrefix(text, "---") {
		return nil, &PageError{1, "there is no front matter", "open the file with ---, a name, a description and ---"}
	}
	end := closingLine.FindStringIndex(text)
	if end == nil {
		return nil, &PageError{1, "the front matter is never closed", "end it with a line that holds only ---"}
	}
	if end[0] > maxFrontBytes {
		return nil, &PageError{1, "the front matter is larger than 256 KiB", "move its text to the body"}
	}
	front, failure := parseFront(text[len("---"):end[0]])
	if failure != nil {
		return nil, failure
	}
	return &Page{Front: front, Body: text[end[1]:], BodyLine: 1 + strings.Count(text[:end[1]], "\n")}, nil
}

func parseFront(text string) (*yaml.Node, *PageError) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		failure := &PageError{Line: 1, Cause: err.Error(), Fix: "put quotes around a value that holds a colon or a #"}
		if parts := yamlFailure.FindStringSubmatch(err.Error()); parts != nil {
			line, _ := strconv.Atoi(parts[1])
			failure.Line = max(line, 1)
			failure.Cause = "the front matter is not YAML, so Hermes loses its nested keys: " + parts[2]
		}
		return nil, failure
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, &PageError{1, "the front matter has no keys", "give it a name and a description"}
	}
	budget := maxFrontValues
	return expand(document.Content[0], &budget)
}

// expand returns a node with each alias and merge written out. It refuses a repeated key.
func expand(node *yaml.Node, budget *int) (*yaml.Node, *PageError) {
	*budget--
	if *budget < 0 {
		return nil, &PageError{node.Line, "the front matter has more than 20,000 values", "remove its aliases"}
	}
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias, budget)
	}
	expanded := *node
	expanded.Content = nil
	for _, child := range node.Content {
		child, failure := expand(child, budget)
		if failure != nil {
			return nil, failure
		}
		expanded.Content = append(expanded.Content, child)
	}
	if node.Kind == yaml.MappingNode {
		return merge(&expanded)
	}
	return &expanded, nil
}

// merge gives a map the keys of the maps under its "<<", unless it has them itself.
func merge(mapping *yaml.Node) (*yaml.Node, *PageError) {
	var own, sources []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, &PageError{key.Line, "a key of the front matter is not text", "put quotes around {{ and [["}
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		case key.Tag == "!!merge":
			sources = append(sources, value)
		case seen[key.Value]:
			cause := "the key " + key.Value + " is repeated, so a newer Hermes refuses the front matter"
			return nil, &PageError{key.Line, cause, "keep one"}
		default:
			seen[key.Value] = true
			own = append(own, key, value)
		}
	}
	for _, source := range sources {
		for i := 0; source.Kind == yaml.MappingNode && i < len(source.Content); i += 2 {
			if key := source.Content[i]; !seen[key.Value] {
				seen[key.Value] = true
				own = append(own, key, source.Content[i+1])
			}
		}
	}
	mapping.Content = own
	return mapping, nil
}

// Lookup returns the value at a dotted path of keys, or nil.
func Lookup(node *yaml.Node, path string) *yaml.Node {
	for key := range strings.SplitSeq(path, ".") {
		parent := node
		node = nil
		for i := 0; parent != nil && parent.Kind == yaml.MappingNode && i < len(parent.Content); i += 2 {
			if parent.Content[i].Value == key {
				node = parent.Content[i+1]
			}
		}
	}
	return node
}

// Text returns the text at a dotted path of keys, or "".
func (p *Page) Text(path string) string {
	if node := Lookup(p.Front, path); node != nil && node.Tag != "!!null" {
		return node.Value
	}
	return ""
}

// Items returns the items of the list at a path. One value counts as a list of one, as it does for Hermes.
func (p *Page) Items(path string) []*yaml.Node {
	if p.Text(path) != "" {
		return []*yaml.Node{Lookup(p.Front, path)}
	}
	if node := Lookup(p.Front, path); node != nil && node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return nil
}
