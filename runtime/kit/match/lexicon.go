package match

import (
	"fmt"
	"strings"
)

const (
	minPrefixLetters   = 3
	minCompoundLetters = 10 // a word this long may hold a prefix term after its start, as German compounds do
	minInnerLetters    = 6
	conceptBytes       = 3
)

// prefixRoot starts the keys of prefix terms, apart from those of phrases.
const prefixRoot = emptyKey + 1

// A Lexicon maps words and phrases of any language to concepts. The zero value knows none.
//
// Every leading part of a term has an entry too, so a search stops at the first miss.
type Lexicon struct {
	terms table
}

// ParseLexicon reads lines of the form "concept: term, term, ...". Blank lines and lines that start with # are
// skipped. A word that ends in * matches as a prefix. An error starts with its line number.
func ParseLexicon(text string) (Lexicon, error) {
	entries := map[key][]byte{}
	declared := map[string]int{}
	for i, line := range strings.Split(Normalize(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		name, terms, found := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if !found || name == "" {
			return Lexicon{}, fmt.Errorf("line %d: write a concept as \"name: term, term\"", i+1)
		}
		id, _ := emptyKey.with(name).place(1 << 24)
		concept := string([]byte{byte(id), byte(id >> 8), byte(id >> 16)})
		if first, taken := declared[concept]; taken {
			return Lexicon{}, fmt.Errorf("line %d: concept %q clashes with line %d; merge them or rename one",
				i+1, name, first)
		}
		declared[concept] = i + 1
		for term := range strings.SplitSeq(terms, ",") {
			if err := addTerm(entries, strings.TrimSpace(term), concept); err != nil {
				return Lexicon{}, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	return Lexicon{terms: buildTable(entries)}, nil
}

func addTerm(entries map[key][]byte, term, concept string) error {
	tokens := tokenize(term)
	if len(tokens) == 0 {
		return fmt.Errorf("term %q has no word; remove it or its comma", term)
	}
	var path []key
	switch last := tokens[len(tokens)-1]; {
	case !strings.HasSuffix(term, "*"):
		k := emptyKey
		for _, t := range tokens {
			k = k.with(t.stem)
			path = append(path, k)
		}
	case len(tokens) > 1 || last.cjk || len(last.text) < minPrefixLetters:
		return fmt.Errorf("term %q: * may only end a single word of %d letters or more", term, minPrefixLetters)
	default:
		k := prefixRoot
		for i := range len(last.text) {
			k = k.withByte(last.text[i])
			if i+1 >= minPrefixLetters {
				path = append(path, k)
			}
		}
	}
	for _, k := range path {
		entries[k] = entries[k][:len(entries[k])]
	}
	end := path[len(path)-1]
	if strings.HasSuffix(string(entries[end]), concept) {
		return nil
	}
	if len(entries[end])+conceptBytes > maxValueBytes {
		return fmt.Errorf("term %q names too many concepts; remove it from some", term)
	}
	entries[end] = append(entries[end], concept...)
	return nil
}

// A mention is a concept and the tokens that named it.
type mention struct {
	concept string
	tokens  []token
}

// mentionsAt appends the concepts of every term that starts at the first token.
func (l Lexicon) mentionsAt(found []mention, tokens []token) []mention {
	k := emptyKey
	for i, t := range tokens {
		k = k.with(t.stem)
		concepts, known := l.terms.lookup(k)
		if !known {
			break
		}
		found = appendMentions(found, concepts, tokens[:i+1])
	}
	if tokens[0].cjk {
		return found
	}
	word := tokens[0].text
	found = l.prefixMentions(found, word, minPrefixLetters, tokens[:1])
	for start := 3; len(word) >= minCompoundLetters && start+minInnerLetters <= len(word); start++ {
		found = l.prefixMentions(found, word[start:], minInnerLetters, tokens[:1])
	}
	return found
}

func (l Lexicon) prefixMentions(found []mention, word string, shortest int, source []token) []mention {
	k := prefixRoot
	for i := range len(word) {
		k = k.withByte(word[i])
		if i+1 < shortest {
			continue
		}
		concepts, known := l.terms.lookup(k)
		if !known {
			break
		}
		found = appendMentions(found, concepts, source)
	}
	return found
}

func appendMentions(found []mention, concepts string, source []token) []mention {
	for ; concepts != ""; concepts = concepts[conceptBytes:] {
		found = append(found, mention{concept: concepts[:conceptBytes], tokens: source})
	}
	return found
}
