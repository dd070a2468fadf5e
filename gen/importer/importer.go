// Package importer turns folders that hold a SKILL.md into a pack's spec. Generating the pack
// gives them back with the same body, the same files and the same values in their front matter.
package importer

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/gen/edit"
	"omh/gen/ir"
	"omh/gen/skillcheck"
	"omh/gen/skilldir"
)

// Add puts skills into a draft of a pack. Each entry accepts the findings that its skill has
// already, so that the pack generates at once and the author can mend them one by one.
func Add(draft *edit.Draft, folders []*skilldir.Folder, findings [][]skillcheck.Finding) error {
	var mistakes ir.Errors
	imported := map[string]bool{}
	for i, folder := range folders {
		page := ir.Pos{File: folder.Files[0].Source, Line: 1, Column: 1}
		name := folder.SkillName()
		switch {
		case folder.PageError != nil:
			page.Line = folder.PageError.Line
			mistakes.Add(page, "%s; %s", folder.PageError.Cause, folder.PageError.Fix)
		case folder.Page.Text("description") == "":
			mistakes.Add(page, "the skill has no description; say in a few words when to use it")
		case !ir.IsFolderName(name):
			mistakes.Add(page, "%q cannot be a folder's name; give the skill another", name)
		case imported[name] || draft.Has(Folder(name)):
			mistakes.Add(page, "the pack has a skill named %s already; rename one, or leave this one out", name)
		default:
			imported[name] = true
			addFiles(draft, folder)
			draft.Put(path.Join(Folder(name), ir.EntryFile), entry(folder, rulesOf(findings[i]), folders), false)
		}
	}
	return mistakes.Err()
}

// Folder returns where a pack keeps the spec of a skill.
func Folder(name string) string { return "spec/skills/" + name }

func rulesOf(findings []skillcheck.Finding) (rules []string) {
	for _, finding := range findings {
		rules = append(rules, string(finding.Rule))
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func addFiles(draft *edit.Draft, folder *skilldir.Folder) {
	dir := Folder(folder.SkillName())
	draft.Put(path.Join(dir, ir.MethodFile), []byte(folder.Page.Body), false)
	for _, file := range folder.Files[1:] {
		name := file.Name
		if wouldChange(file) {
			name += ir.VerbatimSuffix
		}
		draft.Put(path.Join(dir, name), file.Data, file.Executable)
	}
}

// wouldChange reports whether omhgen would not copy a file as it is, because of its name or its line ends.
func wouldChange(file ir.File) bool {
	isSpecial := file.Name == ir.MethodFile || path.Ext(file.Name) == ".cue" || path.Base(file.Name) == ".DS_Store"
	if isSpecial || strings.HasSuffix(file.Name, ir.VerbatimSuffix) {
		return true
	}
	isText := file.Name == ir.ExamplesFile || path.Dir(file.Name) == "references" && path.Ext(file.Name) == ".md"
	isPlain := utf8.Valid(file.Data) && !bytes.ContainsAny(file.Data, "\r\ufeff")
	return isText && (!isPlain || file.Executable || len(file.Data) == 0)
}

// Replaced returns the files that were imported from the very place where generation will write them.
func Replaced(folders []*skilldir.Folder, isSame func(source, generated string) bool) (names []string) {
	for _, folder := range folders {
		for _, file := range folder.Files {
			generated := fmt.Sprintf("skills/%s/%s", folder.SkillName(), file.Name)
			if isSame(file.Source, generated) {
				names = append(names, generated)
			}
		}
	}
	return names
}
