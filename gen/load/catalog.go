package load

import (
	"regexp"

	"omh/gen/ir"
)

// installedName has a prefix that keeps omh's skills apart from those of other packs.
var installedName = regexp.MustCompile(`^(omh|ulw)-[a-z0-9][a-z0-9-]{0,59}$`)

// catalog reads omh's own skills, and the texts that the router and memory recall learn from.
func (l *loader) catalog() {
	mistakesBefore := len(l.errs)
	defer func() { l.catalogIsBroken = len(l.errs) > mistakesBefore }()
	l.skills()
	l.skillNames()
	for _, s := range l.spec.Skills {
		if s.Display != "" && !installedName.MatchString(s.Display) {
			l.errs.Add(l.skillField(s, "display"),
				"%q needs the prefix omh- or ulw- and lower-case words: "+
					"Hermes breaks both skills when two share a name",
				s.Display)
		}
		for key, vocabulary := range map[string]string{
			"category": "SkillCategory", "role": "Role", "family": "CapabilityFamily",
		} {
			l.skillMember(s, key, ir.Find(l.spec.Vocabs, vocabulary))
		}
		s.Tags = append([]string{s.Category, s.Role}, s.Tags...)
	}
	l.decode("hermes_tools", &l.spec.HermesTools)
	if l.isEarlier { // it may have other texts, and users rely on none of them
		return
	}
	for name, text := range map[string]*ir.Text{
		"routing/lexicon.txt":     &l.spec.Lexicon,
		"routing/no-workflow.txt": &l.spec.NoWorkflow,
		"routing/chats.txt":       &l.spec.Chats,
		"routing/asides.txt":      &l.spec.Asides,
		"routing/subjects.txt":    &l.spec.Subjects,
		"recall/synonyms.txt":     &l.spec.Synonyms,
		"recall/topics.txt":       &l.spec.Topics,
	} {
		*text = l.text(ir.Pos{File: specDir}, specDir+"/"+name)
	}
}

// skillMember checks that a field of a skill's entry is a member of a vocabulary.
func (l *loader) skillMember(s *ir.Skill, key string, vocabulary *ir.Vocab) {
	name, err := field(field(field(l.root, "skills"), s.Name), key).String()
	if err == nil && vocabulary != nil && ir.Find(vocabulary.Members, name) == nil {
		resolve(l, l.skillField(s, key), key, vocabulary.Members, name)
	}
}
