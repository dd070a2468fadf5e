package skills

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/router"
	"omh/generated/vocab"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/match"
	"omh/runtime/kit/match/index"
	"omh/runtime/kit/proc"
)

const (
	// Home is the skill that explains omh. A route selects it when no workflow starts.
	Home = "oh-my-hermes"
	// takenPrefix goes before the name of another author's skill when one of omh's answers to that name too.
	takenPrefix = "hermes."
)

// A Library is the skills of other authors that one Hermes chat can load. The zero value has none.
type Library struct {
	chat     hermes.Chat
	language index.Language
	indexes  []index.Index
	entries  []entry // in the order of the indexes' documents
}

// An Other is a skill of another author.
type Other struct {
	record.Skill
	Path     string // of its SKILL.md
	Bundled  bool   // it came with Hermes
	Obstacle string // why it is not offered, or ""
	Missing  string // the needs that are not met, if that is why
}

// A SkippedFile is a SKILL.md that is not routed.
type SkippedFile struct{ Path, Reason string }

// OpenLibrary finds the skills as Hermes does, for the caller's folder. The platform and the tools may be unknown.
// It cannot fail: what cannot be read is left out.
func OpenLibrary(r *env.Reader, platform string, tools []string) *Library {
	var updateLater func()
	if r.Surface == env.Hook {
		updateLater = func() {
			// Listing the skills refreshes their index. If that does not start, the next turn tries again.
			_ = proc.InBackground(r.Dir, "--omh-home", r.Home.Root, "--hermes-home", r.HermesHome, "skill", "list")
		}
	}
	library, _ := openLibrary(r, platform, tools, updateLater) // an index that is not saved still serves
	return library
}

// Refresh brings the stored index up to date. It does little when nothing has changed.
func Refresh(r *env.Reader) error {
	_, err := openLibrary(r, "", nil, nil)
	return err
}

// openLibrary updates an index that is out of date, unless it is given a way to have that done later.
func openLibrary(r *env.Reader, platform string, tools []string, updateLater func()) (*Library, error) {
	model, err := match.Open(router.Model)
	if err != nil || r.HermesHome == "" {
		return &Library{}, err
	}
	home := hermes.Home{Dir: r.HermesHome}
	chat := hermes.Chat{Env: hermes.ProcessEnv(), Home: home, Platform: platform, Tools: tools}
	chat.Config, _ = chat.Env.ReadConfig(home) // Hermes runs on its defaults when it cannot read the file
	roots := slices.Concat(chat.Config.ProjectSkillRoots(r.Dir), chat.Config.SkillRoots(home))
	roots = slices.DeleteFunc(roots, func(root string) bool { return !disk.IsDir(root) || holdsOnlyOurs(r, root) })
	library := &Library{chat: chat}
	if len(roots) == 0 {
		return library, nil
	}
	library.language = index.NewLanguage(model, match.OpenLexicon(router.Subjects))
	keeper := indexKeeper{reader: r, roots: roots, library: library}
	var indexed, recent snapshot
	if updateLater != nil {
		indexed, recent = keeper.forTurn(updateLater)
	} else {
		indexed, err = keeper.current()
	}
	library.entries = indexed.entries // which has room for the recent ones
	library.entries = append(library.entries, recent.entries...)
	library.indexes = []index.Index{indexed.index, recent.index}
	return library, err
}

// holdsOnlyOurs recognises the folder into which omh installs its own skills.
func holdsOnlyOurs(r *env.Reader, root string) bool {
	return r.Home.Root != "" && disk.Same(root, filepath.Join(r.Home.Root, "skills"))
}

// IsOther reports whether a skill is another author's.
func IsOther(skill *record.Skill) bool { return skill.Category == vocab.SkillCategoryInstalled }

// skillOf describes another author's skill as the catalog describes ours.
func skillOf(e *entry) *record.Skill {
	name := e.name
	if Lookup(name) != nil {
		name = takenPrefix + name
	}
	return &record.Skill{
		Name: name, Display: e.name, Description: e.description, Category: vocab.SkillCategoryInstalled,
		Role: vocab.RoleGuide, Harness: Lookup(Home).Harness, NextAction: "load_skill",
	}
}

// Installed returns the other author's skill that Hermes knows by a name, or else knew by it, or nil. As in Hermes'
// slash commands, letter case does not count, and _ is the same as -.
func (l *Library) Installed(name string) *record.Skill {
	name = strings.ReplaceAll(name, "_", "-")
	isName := func(own string) bool {
		return len(own) == len(name) && strings.EqualFold(strings.ReplaceAll(own, "_", "-"), name)
	}
	var renamed *record.Skill
	for i := range l.entries {
		switch e := &l.entries[i]; {
		case !e.routed():
		case isName(e.name) && e.isThere():
			return skillOf(e)
		case e.formerNames != "" && slices.ContainsFunc(strings.Fields(e.formerNames), isName) && e.isThere():
			renamed = skillOf(e)
		}
	}
	return renamed
}

// Lookup returns omh's skill or another author's, by the name that commands and results use, or nil.
func (l *Library) Lookup(name string) *record.Skill {
	if skill := Lookup(name); skill != nil {
		return skill
	}
	return cmp.Or(l.Installed(name), l.Installed(strings.TrimPrefix(name, takenPrefix)))
}

// Find is Lookup with an error that suggests a name.
func (l *Library) Find(name string) (*record.Skill, error) {
	if skill := l.Lookup(name); skill != nil {
		return skill, nil
	}
	names := ourNames()
	for i := range l.entries {
		if l.entries[i].routed() {
			names = append(names, l.entries[i].name)
		}
	}
	return nil, notFound(name, names)
}

// FindAny is Find for omh's skills and those that Hermes has from other authors.
func FindAny(r *env.Reader, name string) (*record.Skill, error) {
	if skill := Lookup(name); skill != nil {
		return skill, nil
	}
	return OpenLibrary(r, "", nil).Find(name)
}

// Disables reports whether Hermes' config switches a skill off, be it omh's or another author's.
func (l *Library) Disables(skill *record.Skill) bool {
	isItUnderAFormerName := func(e entry) bool { return e.name == skill.Display && l.disabledFormerName(&e) != "" }
	return l.chat.Disables(skill.Display) || IsOther(skill) && slices.ContainsFunc(l.entries, isItUnderAFormerName)
}

// disabledFormerName returns the name under which Hermes' config disabled a skill before it was renamed, or "".
func (l *Library) disabledFormerName(e *entry) string {
	for name := range strings.FieldsSeq(e.formerNames) {
		if l.chat.Disables(name) {
			return name
		}
	}
	return ""
}

// otherOf finds out whether a routed entry can be offered.
func (l *Library) otherOf(e *entry) Other {
	other := Other{Skill: *skillOf(e), Path: e.path, Bundled: e.bundled}
	if l.chat.Disables(e.name) {
		other.Obstacle = "Hermes' config disables it"
		return other
	}
	if name := l.disabledFormerName(e); name != "" {
		other.Missing = "its new name in Hermes' config, which disables it as " + name
		other.Obstacle = "Hermes' config disables its former name " + name +
			"; write the new name there, or Hermes still loads it"
		return other
	}
	needs := e.needs()
	other.Obstacle = l.chat.Excludes(needs)
	if missing := l.chat.Missing(needs); other.Obstacle == "" && missing != nil {
		other.Missing = strings.Join(missing, " and ")
		other.Obstacle = "it needs " + other.Missing
	}
	return other
}

// Others lists the skills of other authors, by name.
func (l *Library) Others() []Other {
	var others []Other
	for i := range l.entries {
		if e := &l.entries[i]; e.routed() {
			others = append(others, l.otherOf(e))
		}
	}
	slices.SortFunc(others, func(a, b Other) int { return cmp.Compare(a.Name, b.Name) })
	return others
}

// Skipped lists the files that are too broken or too large to be routed.
func (l *Library) Skipped() []SkippedFile {
	var skipped []SkippedFile
	for _, e := range l.entries {
		if e.fault != "" {
			skipped = append(skipped, SkippedFile{Path: e.path, Reason: e.fault})
		}
	}
	return skipped
}

// A Candidate is another author's skill, with the probability that a request is meant for it.
type Candidate struct {
	Skill       *record.Skill
	Probability float64
}

// What is added to the log odds of another author's skill.
const (
	bundledLean = -0.7 // every home has it, so its being there says nothing of what this user does
	askedLean   = 1.5  // the user chose to install it, and somebody asked which skill fits
)

// Rank returns the likeliest skills that can be offered for a request, given the model's ranking of omh's own.
// asked is false for a turn of a chat, in which nobody asked for a route.
func (l *Library) Rank(request string, ours match.Ranking, limit int, asked bool) []Candidate {
	const considered = 8 // weaker matches hardly change the chances of the best
	var offered []index.Match
	for _, m := range l.language.Search(request, l.indexes...) {
		if e := &l.entries[m.Document]; e.routed() && l.otherOf(e).Obstacle == "" && e.isThere() {
			offered = append(offered, m)
		}
		if len(offered) == max(limit, considered) {
			break
		}
	}
	if len(offered) == 0 {
		return nil
	}
	rivals := index.RivalsOf(ours, policy.BroadSkills, policy.FaultSkills)
	if l.entries[offered[0].Document].bundled {
		rivals.Lean = bundledLean
	} else if asked {
		rivals.Lean = askedLean
	}
	var candidates []Candidate
	for i, chance := range index.Chances(offered, rivals) {
		candidates = append(candidates, Candidate{Skill: skillOf(&l.entries[offered[i].Document]), Probability: chance})
	}
	return candidates
}

func notFound(name string, known []string) error {
	if answer := Dropped(name); answer != "" {
		return errors.New(answer)
	}
	hint := cmp.Or(codec.DidYouMean(name, known), "; `omh skill list` names them all")
	return fmt.Errorf("there is no skill %s%s", codec.Quote(name), hint)
}
