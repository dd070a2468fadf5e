// Package scaffold writes the starting points of `omhgen new`. Each generates and compiles
// as it stands, and holds placeholders that `omhgen check` refuses.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"omh/gen/ir"
	"omh/gen/lint"
)

//go:embed templates
var templates embed.FS

// A start is what the templates know of the thing being added.
type start struct {
	Name, GoName, Placeholder string
	Area, GoArea              string
	NewArea                   bool
	NewGroups                 []string
	files                     [][2]string // each a template and its target
}

func (s *start) add(template, target string) { s.files = append(s.files, [2]string{template, target}) }

var validName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_ ][a-z0-9]+)*$`)

// Write adds a starting point below root, and returns what to tell the maintainer. It overwrites nothing.
func Write(root string, spec *ir.Spec, kind, name string) (advice string, err error) {
	if kind == "record" {
		name = strings.ToLower(regexp.MustCompile(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "${1}_$2"))
	}
	if !validName.MatchString(name) || kind != "operation" && strings.Contains(name, " ") || kind != "record" && strings.Contains(name, "_") {
		return "", fmt.Errorf("%q cannot name a %s; use lower-case words joined by hyphens", name, kind)
	}
	s := &start{Name: name, GoName: ir.GoName(name), Placeholder: lint.Placeholder}
	stem := strings.NewReplacer(" ", "_", "-", "_").Replace(name)
	var taken bool
	switch kind {
	case "skill":
		taken = ir.Find(spec.Skills, name) != nil
		for _, file := range []string{"skill.cue", "method.md", "examples.txt"} {
			s.add(file, "spec/catalog/skills/"+name+"/"+file)
		}
	case "record":
		taken = ir.Find(spec.Records, s.GoName) != nil
		s.add("record.cue", "spec/records/"+stem+".cue")
	case "playbook":
		taken = ir.Find(spec.Tables, "Playbooks").Has("id", name)
		s.add("playbook.cue", "spec/catalog/playbook_"+stem+".cue")
	case "operation":
		taken = ir.Find(spec.Ops, name) != nil
		s.operation(spec, stem)
		advice = fmt.Sprintf("Implement:\n  func (Area) %s(r *env.Reader, args *op.%[1]sArgs) (*record.%[1]sResult, error)\n", s.GoName)
	default:
		return "", fmt.Errorf("there is no kind %q; use skill, operation, record or playbook", kind)
	}
	if taken {
		return "", fmt.Errorf("the %s %s exists already; choose another name", kind, name)
	}
	written, err := s.write(root)
	if err != nil {
		return "", err
	}
	return written + advice + "Replace each " + lint.Placeholder + ", then run `go generate ./...`.\n", nil
}

// operation puts the new command in the area of its nearest relative, or in a new area.
func (s *start) operation(spec *ir.Spec, stem string) {
	words := strings.Fields(s.Name)
	s.Area, s.NewArea = strings.ReplaceAll(words[0], "-", ""), true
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

func (s *start) write(root string) (report string, err error) {
	for _, file := range s.files {
		if _, err := os.Stat(filepath.Join(root, file[1])); err == nil {
			return "", fmt.Errorf("%s exists already; choose another name", file[1])
		}
	}
	set := template.Must(template.ParseFS(templates, "templates/*"))
	for _, file := range s.files {
		var text bytes.Buffer
		target := filepath.Join(root, file[1])
		if err = set.ExecuteTemplate(&text, file[0]+".tmpl", s); err == nil {
			err = os.MkdirAll(filepath.Dir(target), 0o755)
		}
		if err == nil {
			err = os.WriteFile(target, text.Bytes(), 0o644)
		}
		if err != nil {
			return "", err
		}
		report += "wrote " + file[1] + "\n"
	}
	return report, nil
}
