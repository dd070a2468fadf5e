// Package diff compares two specs by what their users can rely on.
package diff

import (
	"maps"
	"slices"
	"strings"

	"omh/gen/ir"
)

// A Change is one difference.
type Change struct {
	What   string
	Kind   string // "added", "changed" or "broken"
	Why    string
	Name   string // what an upgrade step must mention
	Stored bool   // it concerns users' files, which only a migration can carry over
}

// Compare lists what was added, changed and broken on the way from old to current.
func Compare(old, current *ir.Spec) (changes []Change) {
	before, after := surfaceOf(old), surfaceOf(current)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		was, existed := before[key]
		is, exists := after[key]
		_, parentExisted := before[all[key].parent]
		_, parentExists := after[all[key].parent]
		if parentExisted != parentExists {
			continue
		}
		kind, why := compare(was, existed, is, exists)
		isCarried := func() bool { return migrated(key, before, after) || upgraded(key, old, current) }
		if kind == "broken" && all[key].role == stored && isCarried() {
			kind = "changed"
		}
		if kind != "" {
			changes = append(changes, Change{key, kind, why, all[key].name, all[key].role == stored})
		}
	}
	return changes
}

func compare(was item, existed bool, is item, exists bool) (kind, why string) {
	isRule := func(i item) bool { return i.role == stored && i.field == nil && i.record == nil }
	switch {
	case !exists && isRule(was):
		return "changed", "it was dropped"
	case !exists:
		return "broken", "it was removed or renamed"
	case !existed && isRule(is):
		return "broken", "files that were valid may not meet it"
	case !existed && is.field != nil && is.role != output && is.field.Presence == ir.Required:
		return "broken", "it is new and required"
	case !existed:
		return "added", ""
	case is.field != nil:
		return compareFields(was.field, is.field, is.role)
	case was.detail != is.detail && is.role == stored:
		return "broken", "its format is now " + is.detail
	case was.detail != is.detail:
		return "changed", "it now reads: " + is.detail
	}
	return "", ""
}

func compareFields(was, is *ir.Field, as role) (kind, why string) {
	switch {
	case was.Type.Kind != is.Type.Kind || was.Type.Leaf().Kind != is.Type.Leaf().Kind:
		return "broken", "its type changed"
	case as == output && was.Presence != ir.Optional && is.Presence == ir.Optional:
		return "broken", "it may now be absent"
	case as != output && was.Presence != ir.Required && is.Presence == ir.Required:
		return "broken", "it is now required"
	case as != output && narrower(was.Type, is.Type):
		return "broken", "it accepts less than it did"
	case as != output && narrower(is.Type, was.Type):
		return "changed", "it accepts more than it did"
	case as != output && was.Default != is.Default:
		return "changed", "its default changed"
	}
	return "", ""
}

// narrower reports whether is may refuse a value that was accepts.
func narrower(was, is *ir.Type) bool {
	switch {
	case is.Const != nil && is.Const != was.Const, !was.RefusesEmpty() && is.RefusesEmpty():
		return true
	case is.Min != nil && (was.Min == nil || *is.Min > *was.Min), is.Max != nil &&
		(was.Max == nil || *is.Max < *was.Max):
		return true
	case is.Class != nil:
		return was.Class == nil || is.Class.Max < was.Class.Max || is.Class.Pattern != was.Class.Pattern ||
			is.Class.Forbid != was.Class.Forbid
	case is.Vocab != nil:
		return was.Vocab == nil || slices.ContainsFunc(was.Vocab.Members, func(m *ir.Decl) bool {
			return ir.Find(is.Vocab.Members, m.Name) == nil
		})
	}
	return is.Elem != nil && was.Elem != nil && narrower(was.Elem, is.Elem)
}

// migrated reports whether the stored file that holds an item has a new format and a migration from the old one.
func migrated(key string, before, after surface) bool {
	file := key[strings.LastIndex(key, "stored file "):]
	was, is := before[file], after[file]
	return is.record != nil && was.detail != is.detail &&
		slices.ContainsFunc(is.record.Migrations, func(m ir.Migration) bool { return m.Format() == was.detail })
}

// upgraded reports whether a change is covered by an upgrade that the old spec did not have yet.
func upgraded(key string, old, current *ir.Spec) bool {
	return slices.ContainsFunc(current.Upgrades, func(u *ir.Upgrade) bool {
		return ir.Find(old.Upgrades, u.Name) == nil && slices.Contains(u.Covers, key)
	})
}

// UpgradeSteps returns the lines under an "Upgrading" heading that a changelog has gained.
func UpgradeSteps(old, current string) string {
	var steps strings.Builder
	var under bool
	for line := range strings.Lines(current) {
		if strings.HasPrefix(line, "#") {
			under = strings.Contains(strings.ToLower(line), "upgrad")
		} else if under && !strings.Contains(old, strings.TrimSpace(line)) {
			steps.WriteString(line)
		}
	}
	return steps.String()
}

// Remedy says what a break still needs, given the new upgrade steps. It is "" when nothing.
func (c Change) Remedy(steps string) string {
	switch {
	case c.Kind != "broken":
		return ""
	case c.Stored:
		return "give the record a new schema_version and an entry in migrations"
	case strings.Contains(steps, "`"+c.Name+"`") || strings.Contains(steps, " "+c.Name+"`"):
		return ""
	}
	return "add an upgrade step that names `" + c.Name + "` under an Upgrading heading in CHANGELOG.md"
}
