// Package scaffold writes the starting points of `omhgen init` and `omhgen new`. Each generates and
// compiles as it stands. Those of `new` hold placeholders, which `omhgen check` refuses.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"omh/gen/edit"
	"omh/gen/importer"
	"omh/gen/ir"
	"omh/gen/lint"
	"omh/gen/load"
	"omh/runtime/kit/disk"
)

//go:embed templates
var templates embed.FS

// A start is what the templates know of the thing being added.
type start struct {
	Name, GoName, Placeholder string
	IsPack                    bool
	FirstSkill                string
	Area, GoArea              string
	NewArea                   bool
	NewGroups                 []string

	files []file
}

type file struct{ template, target string }

func (s *start) add(template, target string) { s.files = append(s.files, file{template, target}) }

var (
	skillName     = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	operationName = regexp.MustCompile(`^[a-z][a-z0-9]*([- ][a-z0-9]+)*$`)
	recordName    = regexp.MustCompile(`^[a-z][a-z0-9]*([-_][a-z0-9]+)*$`)
	wordStart     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// IsSkillName reports whether both Hermes and the Agent Skills format accept a name.
func IsSkillName(name string) bool {
	const longest = 64
	return skillName.MatchString(name) && len(name) <= longest
}

// PackName returns a name for the pack in a folder.
func PackName(dir string) string {
	absolute, _ := filepath.Abs(dir)
	if name := strings.ToLower(filepath.Base(absolute)); IsSkillName(name) {
		return name
	}
	return "skills"
}

// Pack adds the one file that makes a folder a pack.
func Pack(draft *edit.Draft, name string) error {
	if !IsSkillName(name) {
		return fmt.Errorf("%q cannot name a pack; use lower-case words joined by hyphens", name)
	}
	if draft.Has(load.PackFile) || draft.Has(load.ProductFile) {
		return errors.New("this folder has a spec already; start the pack in another")
	}
	s := &start{Name: name}
	s.add("pack.cue", load.PackFile)
	return s.write(draft)
}

// Add adds a starting point, and returns what to do next. It overwrites nothing.
func Add(draft *edit.Draft, spec *ir.Spec, kind, name string) (advice string, err error) {
	isValid := IsSkillName(name)
	switch kind {
	case "skill", "playbook":
	case "record":
		name = strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
		isValid = recordName.MatchString(name)
	case "operation":
		isValid = operationName.MatchString(name)
	default:
		return "", fmt.Errorf("there is no kind %q; use skill, operation, record or playbook", kind)
	}
	if !isValid {
		return "", fmt.Errorf("%q cannot name a %s; use lower-case words joined by hyphens", name, kind)
	}
	s := &start{Name: name, GoName: ir.GoName(name), Placeholder: lint.Placeholder, IsPack: spec.IsPack}
	plan, generate := s.planInCatalog, "`go generate ./...`"
	if spec.IsPack {
		plan, generate = s.planInPack, "omhgen"
	}
	taken, err := plan(spec, kind)
	if err != nil {
		return "", err
	}
	if taken {
		return "", fmt.Errorf("the %s %s exists already; choose another name", kind, name)
	}
	if kind == "operation" {
		const method = "Implement:\n  func (Area) %s(r *env.Reader, args *op.%[1]sArgs) (*record.%[1]sResult, error)\n"
		advice = fmt.Sprintf(method, s.GoName)
	}
	return advice + "Replace each " + lint.Placeholder + ", then run " + generate + ".\n", s.write(draft)
}

func (s *start) addSkill(dir string) {
	for _, name := range []string{ir.EntryFile, ir.MethodFile, ir.ExamplesFile} {
		s.add(name, dir+"/"+name)
	}
}

func (s *start) planInPack(spec *ir.Spec, kind string) (taken bool, err error) {
	switch {
	case kind == "skill":
		s.addSkill(importer.Folder(s.Name))
	case kind != "playbook":
		return false, fmt.Errorf("a pack holds no %s; add a skill or a playbook", kind)
	case len(spec.Skills) == 0:
		return false, errors.New("a playbook leads through skills, and the pack has none; add a skill first")
	default:
		s.FirstSkill = spec.Skills[0].Name
		s.add("pack_playbook.cue", "spec/playbooks/"+s.Name+".cue")
	}
	return ir.Find(spec.Skills, s.Name) != nil, nil
}

func (s *start) planInCatalog(spec *ir.Spec, kind string) (taken bool, err error) {
	stem := strings.NewReplacer(" ", "_", "-", "_").Replace(s.Name)
	switch kind {
	case "skill":
		s.addSkill("spec/catalog/skills/" + s.Name)
		return ir.Find(spec.Skills, s.Name) != nil, nil
	case "record":
		s.add("record.cue", "spec/records/"+stem+".cue")
		return ir.Find(spec.Records, s.GoName) != nil, nil
	case "playbook":
		s.add("playbook.cue", "spec/catalog/playbook_"+stem+".cue")
		return ir.Find(spec.Tables, "Playbooks").Has("id", s.Name), nil
	default:
		s.operation(spec, stem)
		return ir.Find(spec.Ops, s.Name) != nil, nil
	}
}

// operation puts the new command in the area of its nearest relative, or in a new area.
func (s *start) operation(spec *ir.Spec, stem string) {
	words := strings.Fields(s.Name)
	s.Area = strings.ReplaceAll(words[0], "-", "")
	for depth := 1; depth < len(words); depth++ {
		parent := strings.Join(words[:depth], " ")
		if spec.Groups[parent] == "" && ir.Find(spec.Ops, parent) == nil {
			s.NewGroups = append(s.NewGroups, parent)
		}
		for _, o := range spec.Ops {
			if strings.HasPrefix(o.Name, parent+" ") {
				s.Area = o.Area()
				break
			}
		}
	}
	s.NewArea = true
	for _, o := range spec.Ops {
		s.NewArea = s.NewArea && o.Area() != s.Area
	}
	s.GoArea = ir.GoName(s.Area)
	// The suffix keeps a name such as "run test" or "setup linux" from meaning something to the Go tool.
	stem = strings.TrimPrefix(stem, s.Area+"_") + "_op"
	s.add("operation.cue", "spec/ops/"+s.Area+"_"+stem+".cue")
	s.add("handler.go", "runtime/feature/"+s.Area+"/"+stem+".go")
	if s.NewArea {
		s.add("area.go", "runtime/app/"+s.Area+"_area.go")
	}
}

func (s *start) write(draft *edit.Draft) error {
	set := template.Must(template.ParseFS(templates, "templates/*"))
	for _, file := range s.files {
		if disk.Taken(file.target) {
			return fmt.Errorf("%s exists already; choose another name", file.target)
		}
		var text bytes.Buffer
		if err := set.ExecuteTemplate(&text, file.template+".tmpl", s); err != nil {
			return err
		}
		draft.Put(file.target, text.Bytes(), false)
	}
	return nil
}
