package fanout

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A graph is a sound set of units.
type graph struct {
	// units are in merge order: each after all that it needs, and otherwise as they were given.
	units []record.UnitInput
	// needs holds what each unit depends on, directly or not.
	needs map[string]map[string]bool
	// sharedFiles has a note on each file that units share.
	sharedFiles []string
}

// parseUnits reads a list of units, bare or under the key "units".
func parseUnits(text string) ([]record.UnitInput, error) {
	var file record.UnitsFile
	err := codec.ParseList([]byte(text), &file, &file.Units)
	if err == nil {
		err = codec.Admit(&file)
	}
	if err != nil {
		const form = `[{"unit_id": "api", "file_scope": ["src/api/"]}]`
		return nil, fmt.Errorf("the units cannot be read: %w; the form is %s", err, form)
	}
	return file.Units, nil
}

// newGraph checks some units for the repository at root, and puts them in order.
func newGraph(units []record.UnitInput, root string) (graph, error) {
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
				advice := cmp.Or(codec.DidYouMean(id, ids), "; add it, or drop the dependency")
				return graph{}, fmt.Errorf("unit %s depends on %s, which is not a unit%s", u.UnitID, id, advice)
			}
		}
	}
	g, err := order(units)
	if err != nil {
		return graph{}, err
	}
	err = g.checkOverlap(root)
	return g, err
}

func tidyUnit(u *record.UnitInput) error {
	if !canNameBranch(u.UnitID) {
		return fmt.Errorf("its id cannot name a branch; use up to %d letters, digits and dashes",
			policy.FanoutUnitIDChars)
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

func canNameBranch(id string) bool {
	badEnding := strings.HasSuffix(id, ".") || strings.HasSuffix(id, ".lock")
	return len(id) <= policy.FanoutUnitIDChars && !strings.Contains(id, "..") && !badEnding
}

func order(units []record.UnitInput) (graph, error) {
	g := graph{needs: map[string]map[string]bool{}}
	unplaced := func(id string) bool { return g.needs[id] == nil }
	isReady := func(u record.UnitInput) bool { return !slices.ContainsFunc(u.DependsOn, unplaced) }
	for left := slices.Clone(units); len(left) > 0; {
		i := slices.IndexFunc(left, isReady)
		if i < 0 {
			walk := strings.Join(cycle(left, unplaced), " -> ")
			return graph{}, fmt.Errorf("the dependencies form a cycle, %s; drop one of them", walk)
		}
		needs := map[string]bool{}
		for _, id := range left[i].DependsOn {
			needs[id] = true
			for further := range g.needs[id] {
				needs[further] = true
			}
		}
		g.units = append(g.units, left[i])
		g.needs[left[i].UnitID] = needs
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

func (g *graph) independent(a, b string) bool { return a != b && !g.needs[a][b] && !g.needs[b][a] }

// checkOverlap refuses units that run side by side and could change the same files. They may share a single
// text file that both name, as git can merge that. Letter case is ignored, as it is on macOS and Windows.
func (g *graph) checkOverlap(root string) error {
	scopes := make([][]scope, len(g.units))
	for i, u := range g.units {
		for _, text := range u.FileScope {
			scopes[i] = append(scopes[i], parseScope(strings.ToLower(text)))
		}
		for j, earlier := range g.units[:i] {
			if !g.independent(earlier.UnitID, u.UnitID) {
				continue
			}
			if err := g.checkPair(root, j, i, scopes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *graph) checkPair(root string, i, j int, scopes [][]scope) error {
	first, second := &g.units[i], &g.units[j]
	for m, a := range first.FileScope {
		for n, b := range second.FileScope {
			switch {
			case !scopes[i][m].overlaps(scopes[j][n]):
			case a != b || !isMergeable(root, a):
				return fmt.Errorf("the scopes of %s (%s) and %s (%s) overlap; "+
					"narrow one, or make one unit depend on the other", first.UnitID, a, second.UnitID, b)
			case !slices.ContainsFunc(g.sharedFiles, func(note string) bool { return strings.HasPrefix(note, a+" ") }):
				g.sharedFiles = append(g.sharedFiles, a+" is shared by units that run side by side; "+
					"if git cannot merge their changes, the final gate says so")
			}
		}
	}
	return nil
}

// isMergeable reports whether a scope names one text file. One that does not exist yet needs an extension.
func isMergeable(root, scope string) bool {
	if strings.HasSuffix(scope, "/") || strings.Contains(scope, "*") {
		return false
	}
	if file := filepath.Join(root, scope); disk.Taken(file) {
		return !disk.IsDir(file) && git.IsText(file)
	}
	return len(path.Ext(scope)) > 1 && path.Ext(scope) != path.Base(scope)
}

func (g *graph) mergeOrder() (ids []string) {
	for _, u := range g.units {
		ids = append(ids, u.UnitID)
	}
	return ids
}
