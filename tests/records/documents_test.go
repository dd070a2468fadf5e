package records_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"omh/gen/ir"
	"omh/gen/load"
	"omh/tests/harness"
)

var loadSpec = sync.OnceValues(func() (*ir.Spec, error) { return load.Spec(os.DirFS(harness.Repo())) })

func spec(t *testing.T) *ir.Spec {
	t.Helper()
	s, err := loadSpec()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A maker writes documents from the IR alone, so a new record is covered as soon as it is declared.
type maker struct {
	*rand.Rand
	complete bool // give every key a value
}

var samples = map[string]string{"Time": "2027-01-02T06:11:19Z", "Digest": "0123abcd", "Path": "/work/a b.txt",
	"Summary": "한 줄 <b>text</b>"}

func pick[T any](m maker, items []T) T { return items[m.IntN(len(items))] }

func (m maker) document(r *ir.Record) map[string]any {
	document := map[string]any{}
	for _, f := range r.Fields() {
		if m.complete || f.Presence == ir.Required || m.IntN(3) == 0 {
			document[f.Name] = m.value(f.Type)
		}
	}
	for _, rule := range rulesOf(r) {
		m.obey(r, rule, document)
	}
	return document
}

func rulesOf(r *ir.Record) (rules []ir.Rule) {
	for _, member := range r.Members {
		if member.Embedded {
			rules = append(rules, rulesOf(member.Type.Record)...)
		}
	}
	return append(rules, r.Rules...)
}

func (m maker) obey(r *ir.Record, rule ir.Rule, document map[string]any) {
	value, present := document[rule.When]
	if !present {
		value = ir.Find(r.Fields(), rule.When).Default
	}
	if !slices.Contains(rule.Is, value) {
		return
	}
	for _, key := range rule.Requires {
		if document[key] = (maker{m.Rand, true}).value(ir.Find(r.Fields(), key).Type); document[key] == false {
			document[key] = true
		}
	}
	for _, key := range rule.Forbids {
		delete(document, key)
	}
	maps.Copy(document, rule.Equals)
}

func (m maker) value(t *ir.Type) any {
	least := 0
	if t.Min != nil {
		least = *t.Min
	}
	switch {
	case t.Const != nil:
		return t.Const
	case t.Vocab != nil:
		return pick(m, t.Vocab.Members).Name
	case t.Class != nil && samples[t.Class.Name] != "":
		return samples[t.Class.Name]
	case t.Kind == ir.String:
		return "sample-1"
	case t.Kind == ir.Bool:
		return m.complete || m.IntN(2) == 0
	case t.Kind == ir.Object:
		return m.document(t.Record)
	case t.Kind == ir.Map:
		return map[string]any{"key": m.value(t.Elem)}
	case t.Kind == ir.List:
		items := []any{}
		for len(items) < least || len(items) == 0 && (m.complete || m.IntN(2) == 0) {
			items = append(items, m.value(t.Elem))
		}
		return items
	case t.Max != nil:
		return *t.Max
	}
	return max(least, 1)
}

// mutate makes one change somewhere in a document. The change may well leave it valid.
func (m maker) mutate(r *ir.Record, document map[string]any) {
	if len(r.Fields()) == 0 {
		document["unknown"] = 1
		return
	}
	f := pick(m, r.Fields())
	if nested, ok := document[f.Name].(map[string]any); ok && f.Type.Record != nil && m.IntN(2) == 0 {
		m.mutate(f.Type.Record, nested)
		return
	}
	switch m.IntN(8) {
	case 0:
		delete(document, f.Name)
	case 1:
		document[strings.ToUpper(f.Name)] = m.value(f.Type)
	case 2:
		document[f.Name] = m.value(f.Type) // which may break a rule
	case 3:
		document[f.Name] = pick(m, []any{nil, true, 7, 1.5, "text", []any{}, []any{nil}, map[string]any{"x": 1}})
	default:
		document[f.Name] = m.edge(f.Type)
	}
}

// edge returns a value at or just beyond a bound of its type.
func (m maker) edge(t *ir.Type) any {
	bound := m.IntN(3) - 1
	if t.Max != nil && (t.Min == nil || m.IntN(2) == 0) {
		bound += *t.Max
	} else if t.Min != nil {
		bound += *t.Min
	}
	switch {
	case t.Kind == ir.List && t.Min == nil && t.Max == nil, t.Kind == ir.List && bound > 100:
		return []any{m.edge(t.Elem)}
	case t.Kind == ir.List:
		return slices.Repeat([]any{m.value(t.Elem)}, max(bound, 0))
	case t.Kind == ir.Object:
		document := m.document(t.Record)
		m.mutate(t.Record, document)
		return document
	case t.Class != nil && m.IntN(3) == 0:
		return strings.Repeat(pick(m, []string{"a", "é"}), t.Class.Max+bound)
	case t.Kind == ir.String:
		return pick(m,
			[]string{"", " ", "../x", "a b", "a\n", "a\tb", "\x1b", "https://x", "OBSERVED", "2027-13-02T06:11:19Z"})
	}
	return bound
}
