// Package skillcheck finds what would keep a skill from working in Hermes. `omhgen lint` runs it on
// any folder, and generation runs it on each skill that it is about to write. It says nothing about style.
package skillcheck

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"omh/gen/ir"
	"omh/gen/skilldir"
)

// A Rule is one kind of finding. A skill's entry can accept a rule by this name.
type Rule string

// The rules.
const (
	FrontMatter Rule = "front_matter"
	Name        Rule = "name"
	Duplicate   Rule = "duplicate"
	Description Rule = "description"
	Scanner     Rule = "scanner"
	Link        Rule = "link"
	Tool        Rule = "tool"
	Command     Rule = "command"
	Size        Rule = "size"
)

// A Finding is one thing to mend.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Rule   Rule   `json:"rule"`
	Cause  string `json:"cause"`
	Fix    string `json:"fix"`
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s; %s [%s]", f.File, f.Line, f.Column, f.Cause, f.Fix, f.Rule)
}

// A Checker checks skills.
type Checker struct {
	rules   *ir.SkillRules
	scanner []scannerRule
	// command says what is wrong with a line that starts with "omh ", as "cause; fix", or returns "".
	command func(line string) string
}

// New returns a checker. It calls command only for a skill that names a command of omh.
func New(rules *ir.SkillRules, command func(line string) string) *Checker {
	return &Checker{rules: rules, scanner: prepareScanner(rules.Scanner), command: command}
}

// Check returns the findings of each folder, in the order of its files and lines.
func (c *Checker) Check(folders []*skilldir.Folder) [][]Finding {
	findings := make([][]Finding, len(folders))
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for i, folder := range folders {
		turns <- struct{}{}
		wg.Go(func() {
			findings[i] = c.checkOne(folder)
			<-turns
		})
	}
	wg.Wait()
	first := map[string]*skilldir.Folder{}
	for i, folder := range folders {
		name := folder.SkillName()
		if first[name] == nil {
			first[name] = folder
			continue
		}
		k := &check{Checker: c, folder: folder, findings: findings[i]}
		cause := fmt.Sprintf("%s is also named %s, so Hermes can load neither", first[name].Files[0].Source, name)
		k.atKey("name", Duplicate, cause, "rename one")
		findings[i] = k.findings
	}
	return findings
}

// A check is the work on one folder.
type check struct {
	*Checker
	folder   *skilldir.Folder
	findings []Finding
}

func (c *Checker) checkOne(folder *skilldir.Folder) []Finding {
	k := &check{Checker: c, folder: folder}
	if failure := folder.PageError; failure != nil {
		k.add(place{folder.Files[0].Source, failure.Line, 1}, FrontMatter, failure.Cause, failure.Fix)
	} else {
		k.frontMatter()
		k.texts()
	}
	k.size()
	k.scan()
	slices.SortStableFunc(k.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return k.findings
}

type place struct {
	file         string
	line, column int
}

func (k *check) add(at place, rule Rule, cause, fix string) {
	k.findings = append(k.findings, Finding{at.file, at.line, at.column, rule, cause, fix})
}

// atKey reports at a key of the front matter, or at its start if the key is missing.
func (k *check) atKey(key string, rule Rule, cause, fix string) {
	at := place{k.folder.Files[0].Source, 1, 1}
	if page := k.folder.Page; page != nil {
		if node := skilldir.Lookup(page.Front, key); node != nil {
			at.line, at.column = node.Line, node.Column
		}
	}
	k.add(at, rule, cause, fix)
}
