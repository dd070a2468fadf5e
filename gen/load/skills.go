package load

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"cuelang.org/go/cue"

	"omh/gen/ir"
)

// installedName is what Hermes accepts, with a prefix that keeps ours apart from other packs'.
var installedName = regexp.MustCompile(`^(omh|ulw)-[a-z0-9][a-z0-9-]{0,59}$`)

func (l *loader) skills() {
	limit := resolve(l, ir.Pos{File: specDir}, "limit", l.spec.Limits, "SkillDescription")
	l.spec.Skills = section(l, "skills", func(s *ir.Skill, v cue.Value) {
		if !installedName.MatchString(s.Display) {
			l.errs.Add(where(field(v, "display")), "%q needs the prefix omh- or ulw- and lower-case words: Hermes breaks both skills when two share a name", s.Display)
		}
		if n := utf8.RuneCountInString(s.Description); limit != nil && n > limit.Value {
			l.errs.Add(where(field(v, "description")), "the description has %d characters and Hermes shows %d; shorten it", n, limit.Value)
		}
		dir := path.Dir(s.Pos.File)
		s.Method, s.Examples = l.text(s.Pos, dir+"/method.md"), l.text(s.Pos, dir+"/examples.txt")
		references, _ := fs.Glob(l.repo, dir+"/references/*.md")
		for _, name := range references {
			s.References = append(s.References, l.text(s.Pos, name))
			if link := strings.TrimPrefix(name, dir+"/"); !strings.Contains(s.Method.Body, link) {
				l.errs.Add(ir.Pos{File: name, Line: 1, Column: 1}, "method.md does not name %s, so Hermes would not install it; link it there", link)
			}
		}
	})
	l.spec.Lexicon = l.text(ir.Pos{File: specDir}, specDir+"/routing/lexicon.txt")
	l.spec.NoWorkflow = l.text(ir.Pos{File: specDir}, specDir+"/routing/no-workflow.txt")
	l.spec.Synonyms = l.text(ir.Pos{File: specDir}, specDir+"/recall/synonyms.txt")
	l.spec.Topics = l.text(ir.Pos{File: specDir}, specDir+"/recall/topics.txt")
	owners := map[string]string{}
	for _, s := range l.spec.Skills {
		for _, name := range s.Related {
			resolve(l, where(field(field(field(l.root, "skills"), s.Name), "related")), "skill", l.spec.Skills, name)
		}
		for _, name := range append([]string{s.Name, s.Display}, s.Aliases...) {
			if owner, taken := owners[name]; taken && owner != s.Name && name != "" {
				l.errs.Add(s.Pos, "%q already calls the skill %s; choose another name", name, owner)
			}
			owners[name] = s.Name
		}
	}
	l.scan()
	tools := field(l.root, "hermes_tools")
	l.cueError(tools.Decode(&l.spec.HermesTools), where(tools))
}

// scan refuses text that would stop Hermes from installing a skill from a tap.
func (l *loader) scan() {
	var rules []struct{ Doc, Pattern string }
	v := field(l.root, "scanner")
	l.cueError(v.Decode(&rules), where(v))
	for _, rule := range rules {
		pattern, err := regexp.Compile(rule.Pattern)
		if err != nil {
			l.errs.Add(where(v), "%v", err)
			continue
		}
		for _, s := range l.spec.Skills {
			report := func(pos ir.Pos, line string) {
				line = strings.ToLower(line)
				if at := pattern.FindStringIndex(line); at != nil {
					pos.Column += at[0]
					l.errs.Add(pos, "Hermes' install scanner blocks %q as %s; reword it", line[at[0]:at[1]], rule.Doc)
				}
			}
			report(s.Pos, s.Description)
			for _, text := range append([]ir.Text{s.Method}, s.References...) {
				for i, line := range strings.Split(text.Body, "\n") {
					report(ir.Pos{File: text.Path, Line: i + 1, Column: 1}, line)
				}
			}
		}
	}
}
