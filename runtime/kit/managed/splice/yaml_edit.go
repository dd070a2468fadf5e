package splice

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A yamlEntry is a key and its value, at parent.Content[index] and the next.
type yamlEntry struct {
	parent *yaml.Node
	index  int
}

func (e yamlEntry) key() *yaml.Node   { return e.parent.Content[e.index] }
func (e yamlEntry) value() *yaml.Node { return e.parent.Content[e.index+1] }

// walk returns the entries that spell out the leading keys of path.
func (d *yamlDocument) walk(path []string) []yamlEntry {
	var entries []yamlEntry
	for node := d.root; node != nil && node.Kind == yaml.MappingNode && len(entries) < len(path); {
		entry := yamlEntry{node, len(node.Content) - 2}
		for ; entry.index >= 0; entry.index -= 2 {
			if name, _ := yamlKey(entry.key()); name == path[len(entries)] {
				break
			}
		}
		if entry.index < 0 {
			break
		}
		entries = append(entries, entry)
		node = entry.value()
	}
	return entries
}

func (d *yamlDocument) line(path []string) int {
	if entries := d.walk(path); len(entries) > 0 {
		return entries[len(entries)-1].key().Line
	}
	return 1
}

func (d *yamlDocument) propose(e Edit) ([]Patch, error) {
	entries := d.walk(e.Path)
	depth, shared := len(entries), d.shared(e.Path, entries)
	switch {
	case e.adds() && depth == 0:
		return d.addToRoot(e.fresh(0)), shared
	case e.adds():
		return d.addUnder(entries[depth-1], depth, e), shared
	case depth < len(e.Path):
		return nil, shared
	}
	entry := entries[depth-1]
	switch {
	case e.Op == OpDelete && depth == 1:
		return d.removeFrom(entry.parent, entry.index, nil), shared
	case e.Op == OpDelete:
		return d.removeFrom(entry.parent, entry.index, entries[depth-2].key()), shared
	case entry.value().Kind == yaml.AliasNode:
		return nil, shared
	}
	current, _ := Lookup(d.top, e.Path...)
	items, _ := current.([]any)
	return d.removeFrom(entry.value(), lastIndex(items, e.Value), entry.key()), shared
}

// addUnder carries out an Append or Set of whose path the text spells depth keys, the last in
// entry. What an alias or a merge key brings is overridden, and stays as it is for other keys.
func (d *yamlDocument) addUnder(entry yamlEntry, depth int, e Edit) []Patch {
	target, _ := Lookup(d.top, e.Path...)
	items, _ := asList(target)
	node, whole := entry.value(), e.fresh(depth, items...)
	current, _ := Lookup(d.top, e.Path[:depth]...)
	switch current := current.(type) {
	case string:
		if _, spelled := spelledList(current); !spelled && e.Op == OpSet {
			return d.wrapValue(entry, yamlString(e.Shorthand)+": ", whole)
		} else if !spelled && current != e.Value {
			return d.wrapValue(entry, "- ", e.fresh(depth))
		}
	case []any:
		if node.Kind == yaml.SequenceNode && depth == len(e.Path) {
			return d.addTo(node, e.fresh(depth))
		}
	case map[string]any:
		if depth < len(e.Path) && node.Kind == yaml.AliasNode {
			return d.wrapValue(entry, "<<: ", whole)
		} else if depth < len(e.Path) {
			return d.addTo(node, whole)
		}
	}
	return d.replaceValue(entry, whole)
}

// shared says which value on path has no place of its own in the text, if any.
func (d *yamlDocument) shared(path []string, entries []yamlEntry) error {
	for i, entry := range entries {
		line, key := entry.key().Line, dotted(path[:i+1])
		switch node := entry.value(); {
		case node.Kind == yaml.AliasNode:
			return refuse(line, "%s is an alias (*%s) of a value that is shared with another key", key, node.Value)
		case d.aliased[node]:
			return refuse(line, "%s is shared with another key through the anchor &%s", key, node.Anchor)
		}
	}
	if _, depth := Lookup(d.top, path...); depth > len(entries) {
		return refuse(d.line(path), "%s is inherited through a merge key (<<)", dotted(path[:len(entries)+1]))
	}
	return nil
}

// step is one level of indentation, as the file's first nested mapping has it.
func (d *yamlDocument) step() string {
	for i := 1; d.root != nil && i < len(d.root.Content); i += 2 {
		if n := d.root.Content[i]; n.Kind == yaml.MappingNode && !isFlow(n) {
			if width := len(d.margin(n)) - len(d.margin(d.root)); width > 0 {
				return strings.Repeat(" ", width)
			}
		}
	}
	return "  "
}

// margin is the indentation of the entries of a block collection.
func (d *yamlDocument) margin(n *yaml.Node) string { return d.indent(d.entryStart(n, 0)) }

// entryStart is where the entry at n.Content[i] begins: its key, item or dash.
func (d *yamlDocument) entryStart(n *yaml.Node, i int) int {
	switch {
	case n.Kind == yaml.MappingNode || isFlow(n):
		return d.start(n.Content[i])
	case i == 0:
		return d.content(n)
	}
	return d.token(d.end(n.Content[i-1]), "")
}

// entryWidth is how many nodes make one entry of n.
func entryWidth(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func (d *yamlDocument) addToRoot(value any) []Patch {
	lines := yamlBlock(value, d.step())
	atEnd := Patch{d.insertLines(len(d.text), lines)}
	switch root := d.root; {
	case root == nil:
		return []Patch{atEnd}
	case omitted(root): // only markers and comments; the parser points at `...` if there is one
		return []Patch{atEnd, {d.insertLines(d.lineStart(d.start(root)), lines)}}
	case root.Kind == yaml.ScalarNode:
		return []Patch{{d.insertLines(d.nextLine(d.end(root)), lines), d.cutScalar(root)}}
	case isFlow(root):
		return d.addTo(root, value)
	}
	// At the very end, comments that close the last section stay with it.
	atEnd = Patch{d.insertLines(len(d.text), indented(d.margin(d.root), lines))}
	return append([]Patch{atEnd}, d.addTo(d.root, value)...)
}

// addTo adds the one entry of value to the collection n, which is of its kind.
func (d *yamlDocument) addTo(n *yaml.Node, value any) []Patch {
	end := d.innerEnd(n)
	if isFlow(n) {
		entry := unbracketed(value)
		if len(n.Content) == 0 {
			return []Patch{{{At: end, New: entry}}}
		}
		if d.at(end-1) == ':' {
			entry = " , " + entry // `key:,` would read as one word
		} else {
			entry = ", " + entry
		}
		return []Patch{{{At: end, New: entry}}}
	}
	// A block scalar can own the blank lines after it, or depend on the file
	// ending without a line break. The later proposals are for those.
	lines := indented(d.margin(n), yamlBlock(value, d.step()))
	return []Patch{
		{d.insertLines(d.nextLine(end), lines)},
		{d.insertLines(d.lineStart(d.skip(d.nextLine(end), yamlSpace)), lines)},
		{d.insertLines(d.lineStart(d.entryStart(n, len(n.Content)-entryWidth(n))), lines)},
	}
}

func unbracketed(collection any) string {
	spelled := yamlFlow().inline(collection)
	return spelled[1 : len(spelled)-1]
}

// cutScalar deletes a scalar with the spaces before it.
func (d *yamlDocument) cutScalar(n *yaml.Node) Splice {
	return d.replace(d.back(d.start(n), " \t"), d.end(n), "")
}

// replaceValue writes value in place of a scalar, an alias or an empty collection.
func (d *yamlDocument) replaceValue(entry yamlEntry, value any) []Patch {
	node := entry.value()
	end := d.entryEnd(entry.parent, entry.index+1)
	inline := yamlFlow().inline(value)
	onKeyLine := Patch{d.replace(min(d.start(node), end), end, inline)}
	if omitted(node) && d.at(end-1) == ':' {
		onKeyLine = Patch{{At: end, New: " " + inline}}
	} else if omitted(node) {
		onKeyLine = Patch{{At: end, New: ": " + inline}}
	}

	lines := yamlBlock(value, d.step())
	if lines == nil || isFlow(entry.parent) {
		return []Patch{onKeyLine}
	}
	below := Patch{d.insertLines(d.nextLine(end), indented(d.margin(entry.parent)+d.step(), lines))}
	if !omitted(node) {
		below = append(below, d.cutScalar(node))
	}
	return []Patch{below, onKeyLine}
}

// wrapValue makes a string the first entry of a collection, introduced by lead,
// and adds the one entry of value. It only inserts, so the user's text stays
// where it is and out of the undo record.
func (d *yamlDocument) wrapValue(entry yamlEntry, lead string, value any) []Patch {
	start, end := d.start(entry.value()), d.end(entry.value())
	if isFlow(entry.parent) {
		open, closing := "{"+lead, "}"
		if _, isList := value.([]any); isList {
			open, closing = "[", "]"
		}
		return []Patch{{{At: end, New: ", " + unbracketed(value) + closing}, {At: start, New: open}}}
	}

	// The string's continuation lines must stay deeper than its new parent, so
	// shallower indentation is proposed too.
	var patches []Patch
	for _, step := range slices.Compact([]string{d.step(), " ", ""}) {
		margin := d.margin(entry.parent) + step
		opening := d.replace(d.back(start, " \t"), start, d.newline()+margin+lead)
		if d.opensLine(start) {
			opening.New = margin + lead
		}
		lines := indented(margin, yamlBlock(value, d.step()))
		patches = append(patches, Patch{d.insertLines(d.nextLine(end), lines), opening})
	}
	return patches
}

// removeFrom deletes the entry at n.Content[i]. owner is the key that holds n,
// or nil for the root.
func (d *yamlDocument) removeFrom(n *yaml.Node, i int, owner *yaml.Node) []Patch {
	from, to := d.entryStart(n, i), d.entryEnd(n, i+entryWidth(n)-1)
	if from > to {
		return nil
	}
	if isFlow(n) {
		before := -1
		if i > 0 {
			before = d.comma(d.entryEnd(n, i-1))
		}
		return []Patch{d.cutListed(from, to, before, d.comma(to))}
	}
	patch := Patch{d.cut(from, to)}
	if len(n.Content) == entryWidth(n) && owner != nil {
		// Without entries the key would read as null.
		empty := Splice{At: d.token(d.end(owner), "") + len(":"), New: " []"}
		if n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
			empty.At = d.afterProperties(n)
		}
		if n.Kind == yaml.MappingNode {
			empty.New = " {}"
		}
		patch = append(patch, empty)
	}
	// A block scalar before the entry may need the line break that cut took, or
	// would take over the blank lines after the entry.
	keepingBreak := slices.Clone(patch)
	keepingBreak[0] = d.replace(d.lineStart(from), max(d.nextLine(to), d.lineStart(d.skip(to, yamlSpace))), "")
	return []Patch{patch, keepingBreak}
}

// comma is the position of the comma that follows i, or -1.
func (d *yamlDocument) comma(i int) int {
	i = d.token(i, "")
	if d.at(i) == ',' {
		return i
	}
	return -1
}
