package fanout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
)

// A graph is a sound set of units.
type graph struct {
	// units are in merge order: each after all that it needs, and otherwise as they were given.
	units []record.UnitInput
	// needs holds what each unit depends on, directly or not.
	needs map[string]map[string]bool
}

// parseUnits reads a list of units, bare or under the key "units".
func parseUnits(text string) ([]record.UnitInput, error) {
	var file record.UnitsFile
	err := codec.ParseList([]byte(text), &file, &file.Units)
	if err == nil {
		err = codec.Admit(&file)
	}
	if err != nil {
		return nil, fmt.Errorf(`the units cannot be read: %w; the form is [{"unit_id": "api", "file_scope": ["src/api/"]}]`, err)
	}
	return file.Units, nil
}

func newGraph(units []record.UnitInput) (graph, error) {
	var ids []string
	for i := range units {
		u := &units[i]
		if slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, u.UnitID) }) {
			return graph{}, fmt.Errorf("two units are named %s; rename one", u.UnitID)
		}
		if err := tidyUnit(u); err != nil {
			return graph{}, fmt.Errorf("unit %s: %w", u.UnitID, err)
		}
		ids = append(ids, u.UnitID)
	}
	for _, u := range units {
		for _, id := range u.DependsOn {
			if !slices.Contains(ids, id) {
				return graph{}, fmt.Errorf("unit %s depends on %s, which is not a unit%s", u.UnitID, id, cmp.Or(codec.DidYouMean(id, ids), "; add it, or drop the dependency"))
			}
		}
	}
	g, err := order(units)
	if err != nil {
		return graph{}, err
	}
	return g, g.checkOverlap()
}

func tidyUnit(u *record.UnitInput) error {
	id := u.UnitID
	if len(id) > policy.FanoutUnitIDChars || strings.Contains(id, "..") || strings.HasSuffix(id, ".") || strings.HasSuffix(id, ".lock") {
		return fmt.Errorf("its id cannot name a branch; use up to %d letters, digits and dashes", policy.FanoutUnitIDChars)
	}
	for i, text := range u.FileScope {
		var err error
		if u.FileScope[i], err = cleanScope(text); err != nil {
			return fmt.Errorf("the scope %s %w", codec.Quote(text), err)
		}
	}
	for _, line := range u.VerificationCommands {
		if _, err := shell.Split(line); err != nil {
			return err
		}
	}
	u.DependsOn = slices.Compact(slices.Sorted(slices.Values(u.DependsOn)))
	return nil
}

func order(units []record.UnitInput) (graph, error) {
	g := graph{needs: map[string]map[string]bool{}}
	unplaced := func(id string) bool { return g.needs[id] == nil }
	for left := slices.Clone(units); len(left) > 0; {
		i := slices.IndexFunc(left, func(u record.UnitInput) bool { return !slices.ContainsFunc(u.DependsOn, unplaced) })
		if i < 0 {
			return graph{}, fmt.Errorf("the dependencies form a cycle, %s; drop one of them", strings.Join(cycle(left, unplaced), " -> "))
		}
		needs := map[string]bool{}
		for _, id := range left[i].DependsOn {
			needs[id] = true
			for further := range g.needs[id] {
				needs[further] = true
			}
		}
		g.units, g.needs[left[i].UnitID] = append(g.units, left[i]), needs
		left = slices.Delete(left, i, i+1)
	}
	return g, nil
}

// cycle follows dependencies among units that each wait for another of them, until one repeats.
func cycle(stuck []record.UnitInput, unplaced func(string) bool) []string {
	var walk []string
	for u := stuck[0]; ; {
		if start := slices.Index(walk, u.UnitID); start >= 0 {
			return append(walk[start:], u.UnitID)
		}
		walk = append(walk, u.UnitID)
		next := u.DependsOn[slices.IndexFunc(u.DependsOn, unplaced)]
		u = stuck[slices.IndexFunc(stuck, func(s record.UnitInput) bool { return s.UnitID == next })]
	}
}

func (g graph) independent(a, b string) bool { return a != b && !g.needs[a][b] && !g.needs[b][a] }

// checkOverlap ignores letter case, as the file systems of macOS and Windows do.
func (g graph) checkOverlap() error {
	type claim struct {
		text  string
		scope scope
	}
	claims := make([][]claim, len(g.units))
	for i, u := range g.units {
		for _, text := range u.FileScope {
			claims[i] = append(claims[i], claim{text, parseScope(strings.ToLower(text))})
		}
		for j, earlier := range g.units[:i] {
			if !g.independent(earlier.UnitID, u.UnitID) {
				continue
			}
			for _, a := range claims[j] {
				if k := slices.IndexFunc(claims[i], func(b claim) bool { return a.scope.overlaps(b.scope) }); k >= 0 {
					return fmt.Errorf("the scopes of %s (%s) and %s (%s) overlap; narrow one, or make one unit depend on the other",
						earlier.UnitID, a.text, u.UnitID, claims[i][k].text)
				}
			}
		}
	}
	return nil
}

func (g graph) mergeOrder() (ids []string) {
	for _, u := range g.units {
		ids = append(ids, u.UnitID)
	}
	return ids
}
