// Package rename gives a skill another name, everywhere in its spec. The skill keeps its old names
// in former_names, by which omh still understands what users have stored.
package rename

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"omh/gen/edit"
	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

// A change is the two names of a skill, as the spec uses them and as Hermes does.
type change struct {
	from, to                   string
	fromInstalled, toInstalled string
	formerNames                []string
}

// Skill renames a skill in a draft of its spec. It returns the names that Hermes knew and knows it by.
func Skill(draft *edit.Draft, spec *ir.Spec, from, to string) (was, is string, err error) {
	i := slices.IndexFunc(spec.Skills, func(s *ir.Skill) bool { return s.Name == from || s.Display == from })
	if i < 0 {
		return "", "", fmt.Errorf("there is no skill %s%s",
			codec.Quote(from), codec.DidYouMean(from, ir.Names(spec.Skills)))
	}
	skill := spec.Skills[i]
	if path.Base(skill.Pos.File) != ir.EntryFile {
		return "", "", fmt.Errorf("%s is a playbook; change its name in %s", from, skill.Pos.File)
	}
	if ir.Find(spec.Skills, to) != nil {
		return "", "", fmt.Errorf("the skill %s exists already; choose another name", to)
	}
	c := newChange(skill, to, spec.IsPack)

	oldFolder := path.Dir(skill.Pos.File)
	newFolder := path.Join(path.Dir(oldFolder), to)
	if err := draft.Move(oldFolder, newFolder); err != nil {
		return "", "", err
	}
	mention := c.mention()
	for name, file := range draft.Files {
		ending := path.Ext(name)
		if ending != ".cue" && ending != ".md" {
			continue
		}
		data := file.Data
		if ending == ".cue" {
			data, err = c.inCUE(name, data, name == path.Join(newFolder, ir.EntryFile))
			if err != nil {
				return "", "", err
			}
		}
		data = c.inText(mention, data)
		if !slices.Equal(data, file.Data) {
			draft.Put(name, data, file.Mode&0o100 != 0)
		}
	}
	return c.fromInstalled, c.toInstalled, nil
}

func newChange(skill *ir.Skill, to string, isPack bool) change {
	c := change{from: skill.Name, to: to, fromInstalled: skill.Display, toInstalled: to}
	if !isPack {
		prefix, _, _ := strings.Cut(skill.Display, "-")
		c.toInstalled = prefix + "-" + to
	}
	c.formerNames = slices.Compact(append(slices.Clone(skill.FormerNames), c.from, c.fromInstalled))
	c.formerNames = slices.DeleteFunc(c.formerNames, func(name string) bool {
		return name == c.to || name == c.toInstalled
	})
	return c
}

// mention matches the installed name where text calls the skill by it: in backticks, or after a slash.
// A name with a hyphen is no ordinary word, so it also counts between spaces.
func (c change) mention() *regexp.Regexp {
	name := regexp.QuoteMeta(c.fromInstalled)
	pattern := "`" + name + "`|(?m:^|[ `(])/" + name + `(?:[^\w/-]|$)|skill_view\([^)]*["']` + name + `["']`
	if strings.Contains(name, "-") {
		pattern += `|(?m:^| )` + name + `(?:[ ,;:)]|\.\s|(?m:\.?$))`
	}
	return regexp.MustCompile(pattern)
}

func (c change) inText(mention *regexp.Regexp, data []byte) []byte {
	return mention.ReplaceAllFunc(data, func(found []byte) []byte {
		at := strings.LastIndex(string(found), c.fromInstalled)
		return slices.Concat(found[:at], []byte(c.toInstalled), found[at+len(c.fromInstalled):])
	})
}
