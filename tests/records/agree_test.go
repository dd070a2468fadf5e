package records_test

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"omh/gen/emit/schema"
	"omh/gen/ir"
	"omh/gen/load"
	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/tests/harness"
)

// obeys is the rule language written in CUE, with no help from the generator.
const obeys = `
import "list"

doc: {...}
rule: {...}
_holds: {key: string, values: [...], out: [
	if doc[key] != _|_ {list.Contains(values, doc[key])},
	list.Contains(values, "") || list.Contains(values, false),
][0]}
_unset: ["", false, []]
ok: !(_holds & {key: rule.when, values: rule.is}).out || !list.Contains([
	for k in rule.requires {!(_holds & {key: k, values: _unset}).out},
	for k in rule.forbids {(_holds & {key: k, values: _unset}).out},
	for k, v in rule.equals {(_holds & {key: k, values: [v]}).out},
], false)
`

type cueJudge struct {
	*cue.Context
	root, obeys cue.Value
}

func (j cueJudge) accepts(r *ir.Record, data []byte) bool {
	value := j.root.LookupPath(cue.MakePath(cue.Def(r.Name))).Unify(j.CompileBytes(data))
	return value.Validate(cue.Concrete(true)) == nil && j.rulesHold(&ir.Type{Record: r}, value)
}

func (j cueJudge) rulesHold(t *ir.Type, value cue.Value) bool {
	holds := true
	if items, err := value.List(); t.Kind == ir.List && err == nil {
		for items.Next() {
			holds = holds && j.rulesHold(t.Elem, items.Value())
		}
	}
	if t.Record == nil || !value.Exists() {
		return holds
	}
	for _, m := range t.Record.Members {
		if m.Embedded {
			holds = holds && j.rulesHold(m.Type, value)
		} else {
			holds = holds && j.rulesHold(m.Type, value.LookupPath(cue.MakePath(cue.Str(m.Name))))
		}
	}
	rules, err := j.root.LookupPath(cue.MakePath(cue.Str("rules"), cue.Str(t.Record.Name))).List()
	for err == nil && rules.Next() {
		data, _ := value.MarshalJSON()
		filled := j.obeys.FillPath(cue.ParsePath("doc"), j.CompileBytes(data)).
			FillPath(cue.ParsePath("rule"), rules.Value())
		ok, err := filled.LookupPath(cue.ParsePath("ok")).Bool()
		if err != nil {
			panic(err)
		}
		holds = holds && ok
	}
	return holds
}

func TestValidatorsAgree(t *testing.T) {
	const documentsPerRecord = 24
	root, err := load.Value(os.DirFS(harness.Repo()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := cuecontext.New()
	judge := cueJudge{compiler, root, compiler.CompileString(obeys)}
	for _, r := range spec(t).Records {
		compiled, err := schema.Compile(schema.Record(r))
		if err != nil {
			t.Fatal(err)
		}
		m := maker{Rand: rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(r.Name)))))}
		verdicts := map[bool]int{}
		for i := range documentsPerRecord {
			document := m.document(r)
			if i%4 != 0 {
				m.mutate(r, document)
			}
			data := schema.Marshal(document, "")
			var decoded any
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.UseNumber()
			if err := decoder.Decode(&decoded); err != nil {
				t.Fatal(err)
			}
			goErr, schemaErr, byCUE := codec.Decode(data,
				record.New(r.Name)), compiled.Validate(decoded), judge.accepts(r, data)
			if (goErr == nil) != byCUE || (schemaErr == nil) != byCUE {
				t.Errorf("%s: %.600s\nGo: %v\nJSON Schema: %v\nCUE accepts: %v", r.Name, data, goErr, schemaErr, byCUE)
			}
			verdicts[byCUE]++
		}
		if verdicts[true] == 0 || verdicts[false] == 0 {
			t.Errorf("%s: the documents were not a mix of valid and invalid: %v", r.Name, verdicts)
		}
	}
}
