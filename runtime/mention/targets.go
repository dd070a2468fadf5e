// Package mention finds the files and folders that a request names, for plans and handoffs alike.
package mention

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
)

// Targets returns the files and folders that a message, said in the folder dir, asks to work on.
// Links, API routes and whatever is only quoted (code, a traceback, an error) are not targets.
// A path inside the project is given from its root; any other is kept for the gate to judge.
// It stops one past the gate's bound, so that too many are refused and never trimmed.
func Targets(text, dir string) []string {
	s := scanner{project: projectAround(dir)}
	fenced := false
	for line := range strings.Lines(text) {
		quoted := strings.HasPrefix(strings.TrimSpace(line), ">")
		for i, part := range strings.Split(line, "```") {
			switch fenced = fenced != (i > 0); {
			case quoted:
			case !fenced:
				s.prose(s.spacedNames(part))
			case part == line:
				s.listed(line)
			}
		}
		if len(s.targets) > policy.TargetPaths {
			break
		}
	}
	return s.targets
}

type scanner struct {
	project
	targets []string
}

func (s *scanner) add(target string) {
	if target != "" && len(s.targets) <= policy.TargetPaths && !slices.Contains(s.targets, target) {
		s.targets = append(s.targets, target)
	}
}

// listed takes a line of a code block that is nothing but a file of the project, as in a list of files to change.
func (s *scanner) listed(line string) {
	name := strings.TrimPrefix(strings.TrimSpace(line), "- ")
	if strings.ContainsAny(name, " \t:") || strings.ContainsFunc(name, separates) {
		return
	}
	if target := s.target(name, false); !leavesProject(target) {
		s.add(target)
	}
}

// spacedNames takes the quoted names that have a space and exist, and returns the line without them.
func (s *scanner) spacedNames(line string) string {
	for _, mark := range []string{"`", `"`} {
		parts := strings.Split(line, mark)
		for i := 1; i < len(parts)-1; i += 2 {
			if strings.Contains(parts[i], " ") {
				if target := s.existing(parts[i]); target != "" {
					s.add(target)
					parts[i] = ""
				}
			}
		}
		line = strings.Join(parts, mark)
	}
	return line
}

// prose takes the targets in one line, up to where it starts to quote an error.
func (s *scanner) prose(line string) {
	words := strings.Fields(line)
	imports := slices.ContainsFunc(words, isImportWord)
	// describing holds while a sentence tells of a fault or of what the program does, which may be anywhere.
	var describing bool
	var before, closing string
	for i, word := range words {
		switch {
		case closing != "":
			if strings.Contains(word, closing) {
				closing = ""
			}
			continue
		case opensError(before, word):
			// An error in quotation marks ends with them, and any other with the line.
			if closing = word[:1]; before == "File" || closing != `"` && closing != "`" {
				return
			}
			continue
		case !namesNoFile(before, word, words[i+1:]):
			for _, target := range s.inWord(word) {
				if (!describing || !leavesProject(target)) && (!imports || before == "in" || !isSpecifier(target)) {
					s.add(target)
				}
			}
		}
		describing = (describing || startsDescription(before, word)) && !endsDescription(before, word)
		before = word
	}
}

// opensError recognises the start of a Python, JavaScript, Java or Go trace, or of an error's text.
func opensError(before, word string) bool {
	return before == "File" && strings.HasPrefix(word, `"`) || before == "" && word == "at" || word == "panic:" || word == "ENOENT:" || word == "EACCES:" ||
		strings.HasSuffix(word, "Error:") || strings.HasSuffix(word, "Exception:")
}

// namesNoFile recognises a link, a route and an import statement by the words around them.
func namesNoFile(before, word string, after []string) bool {
	switch {
	case strings.Contains(word, "://"), slices.Contains(policy.NonTargetLeads, before):
		return true
	case word[0] == '/' && len(after) > 0:
		return slices.Contains(policy.RouteNouns, strings.TrimRight(after[0], ".,;"))
	}
	return before == "from" && strings.ContainsAny(word[:1], `"'`) || strings.HasPrefix(word, "require(")
}

func startsDescription(before, word string) bool {
	return slices.ContainsFunc(policy.DescriptionCues, func(cue string) bool {
		first, last, two := strings.Cut(cue, " ")
		return !two && strings.EqualFold(word, cue) || two && strings.EqualFold(before, first) && strings.EqualFold(strings.TrimSuffix(word, ":"), last)
	})
}

// endsDescription recognises the end of a sentence, and an order that follows within it.
func endsDescription(before, word string) bool {
	if strings.ContainsAny(word[len(word)-1:], ".;") {
		return true
	}
	if !strings.HasSuffix(before, ",") && !slices.Contains(policy.ClauseJoiners, before) {
		return false
	}
	return slices.ContainsFunc(policy.TaskBriefs, func(brief record.TaskBrief) bool { return slices.Contains(brief.Verbs, word) })
}

func isImportWord(word string) bool {
	word = strings.Trim(word, ".,:;")
	return slices.ContainsFunc(policy.ImportWords, func(known string) bool { return strings.EqualFold(known, word) })
}

func leavesProject(target string) bool {
	slashed := strings.ReplaceAll(target, `\`, "/")
	return strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1 || strings.HasPrefix(slashed, "~/") || strings.HasPrefix(slashed, "../")
}

// isSpecifier recognises a module named from the file that imports it, or through an alias.
func isSpecifier(target string) bool {
	return strings.HasPrefix(target, "../") || strings.HasPrefix(target, "~/") && !strings.HasPrefix(target, "~/.")
}
