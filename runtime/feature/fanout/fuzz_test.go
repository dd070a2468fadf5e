package fanout

import "testing"

func FuzzUnits(f *testing.F) {
	f.Add(`[{"unit_id": "a", "file_scope": ["src/**/*.go"]},
		{"unit_id": "b", "file_scope": [".\\docs/"], "depends_on": ["a"], "verification_commands": ["A=1 make"]}]`,
		"src/x/y.go")
	f.Add(`{"units": [{"unit_id": "a", "file_scope": ["a*"]}, {"unit_id": "b", "file_scope": ["b*c"]}]}`, "abc")
	f.Fuzz(func(t *testing.T, text, file string) {
		units, err := parseUnits(text)
		if err != nil {
			return
		}
		g, err := newGraph(units, "")
		if err != nil {
			return
		}
		owns := func(i int) bool { return len(OutOfScope(units[i].FileScope, []string{file})) == 0 }
		for i, a := range units {
			for j, b := range units {
				if g.independent(a.UnitID, b.UnitID) && owns(i) && owns(j) && g.sharedFiles == nil {
					t.Errorf("%s and %s may both change the file", a.UnitID, b.UnitID)
				}
			}
		}
		if len(g.mergeOrder()) != len(units) {
			t.Errorf("the order %v leaves out a unit", g.mergeOrder())
		}
	})
}
