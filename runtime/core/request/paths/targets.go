// Package paths finds the files and folders that a request names, for plans and handoffs alike.
package paths

import (
	"slices"
	"strings"

	"omh/generated/policy"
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
			fenced = fenced != (i > 0)
			switch {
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
	if target := s.target(name, plain); !leavesProject(target) {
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
	var c context
	var closing string
	for i, word := range words {
		_, line, _ = strings.Cut(line, word)
		var isFile bool
		switch {
		case closing != "":
			if strings.Contains(word, closing) {
				closing = ""
			}
			continue
		case opensError(c.before, word):
			// An error in quotation marks ends with them, and any other with the line.
			closing = word[:1]
			if c.before == "File" || closing != `"` && closing != "`" {
				return
			}
			continue
		case !namesNoFile(c.before, word, words[i+1:]):
			for _, target := range s.inWord(word, isOrder(strings.ToLower(c.before))) {
				_, tail, _ := strings.Cut(word, target)
				outside := leavesProject(target)
				isImported := imports && c.before != "in" && isSpecifier(target)
				if isImported || outside && c.onlySpeaksOf(tail+line[:min(len(line), cueBytes)]) {
					continue
				}
				s.add(target)
				isFile = isFile || !outside
			}
		}
		c.pass(word, isFile)
	}
}

// cueBytes is more than any cue takes.
const cueBytes = 64

// opensError recognises the start of a Python, JavaScript, Java or Go trace, or of an error's text.
func opensError(before, word string) bool {
	switch word {
	case "panic:", "ENOENT:", "EACCES:":
		return true
	case "at":
		return before == ""
	}
	isPythonFrame := before == "File" && strings.HasPrefix(word, `"`)
	return isPythonFrame || strings.HasSuffix(word, "Error:") || strings.HasSuffix(word, "Exception:")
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

func isImportWord(word string) bool {
	word = strings.Trim(word, ".,:;")
	return slices.ContainsFunc(policy.ImportWords, func(known string) bool { return strings.EqualFold(known, word) })
}

func leavesProject(target string) bool {
	slashed := strings.ReplaceAll(target, `\`, "/")
	isAbsolute := strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1
	return isAbsolute || strings.HasPrefix(slashed, "~/") || strings.HasPrefix(slashed, "../")
}

// isSpecifier recognises a module named from the file that imports it, or through an alias.
func isSpecifier(target string) bool {
	return strings.HasPrefix(target, "../") || strings.HasPrefix(target, "~/") && !strings.HasPrefix(target, "~/.")
}
