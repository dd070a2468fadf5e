// Package mention finds the files and folders that a request names, for plans and handoffs alike.
package mention

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/runtime/check"
)

// Targets returns the files and folders that a message asks to work on. Links, API routes and
// whatever is only quoted (a code block, a traceback, an error) are not targets. An absolute
// path inside root becomes relative; any other is kept for the gate to judge. It stops one
// past the gate's bound, so that too many are refused and never trimmed.
func Targets(text, root string) (targets []string) {
	fenced := false
	for line := range strings.Lines(text) {
		for i, part := range strings.Split(line, "```") {
			if fenced = fenced != (i > 0); fenced || strings.HasPrefix(strings.TrimSpace(line), ">") {
				continue
			}
			if targets = scan(part, root, targets); len(targets) > policy.TargetPaths {
				return targets
			}
		}
	}
	return targets
}

// scan adds the targets in one line, up to where it starts to quote an error.
func scan(line, root string, targets []string) []string {
	var before, closing string
	// What a line says about an import, or after it starts to report a fault, may name files anywhere.
	imports, reporting := slices.ContainsFunc(strings.Fields(strings.ToLower(line)), isImportWord), false
	for token := range strings.FieldsSeq(line) {
		if closing != "" {
			if strings.Contains(token, closing) {
				closing = ""
			}
			continue
		}
		if opensQuote(before, token) {
			// An error in quotation marks ends with them, and any other with the line.
			if closing = token[:1]; before == "File" || closing != `"` && closing != "`" {
				break
			}
			continue
		}
		if !strings.Contains(token, "://") && !slices.Contains(policy.NonTargetLeads, before) && !isImport(before, token) {
			for piece := range strings.FieldsFuncSeq(token, separates) {
				target := asTarget(piece, root, strings.ContainsFunc(token, unspaced))
				if reporting && leavesProject(target) || imports && before != "in" && isSpecifier(target) {
					continue
				}
				if target != "" && !slices.Contains(targets, target) && len(targets) <= policy.TargetPaths {
					targets = append(targets, target)
				}
			}
		}
		// A report ends with its sentence.
		reporting = (reporting || reportsFault(before, token)) && !strings.ContainsAny(token[len(token)-1:], ".;")
		before = token
	}
	return targets
}

// opensQuote recognises the start of a Python, JavaScript, Java or Go trace, or of an error's text.
func opensQuote(before, token string) bool {
	return before == "File" && strings.HasPrefix(token, `"`) || before == "" && token == "at" || token == "panic:" || token == "ENOENT:" || token == "EACCES:" ||
		strings.HasSuffix(token, "Error:") || strings.HasSuffix(token, "Exception:")
}

// reportsFault recognises the words before an error's text, where that has no form of its own.
func reportsFault(before, token string) bool {
	return slices.ContainsFunc(policy.FaultReports, func(cue string) bool {
		first, last, two := strings.Cut(cue, " ")
		return !two && strings.EqualFold(token, cue) || two && strings.EqualFold(before, first) && strings.EqualFold(strings.TrimSuffix(token, ":"), last)
	})
}

func leavesProject(target string) bool {
	slashed := strings.ReplaceAll(target, `\`, "/")
	return strings.HasPrefix(slashed, "/") || strings.Index(slashed, ":/") == 1 || isSpecifier(slashed)
}

func isImportWord(word string) bool {
	return slices.Contains(policy.ImportWords, strings.Trim(word, ".,:;"))
}

// isSpecifier recognises a module named from the file that imports it, or through an alias.
func isSpecifier(target string) bool {
	return strings.HasPrefix(target, "../") || strings.HasPrefix(target, "~/") && !strings.HasPrefix(target, "~/.")
}

func isImport(before, token string) bool {
	return before == "from" && strings.ContainsAny(token[:1], `"'`) || strings.HasPrefix(token, "require(")
}

// unspaced reports a letter of a script that sets no space around a path.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func separates(r rune) bool {
	return strings.ContainsRune("\"'`(),;<>|=!?", r) || unicode.IsControl(r) || unspaced(r) || r >= utf8.RuneSelf && unicode.IsPunct(r)
}

// asTarget returns the path in a piece of a token, or "". A piece that was glued to other words
// may be the tail of a longer name, so its leading slash proves little.
func asTarget(piece, root string, glued bool) string {
	piece = strings.TrimRight(strings.Trim(piece, "*[]"), ".:")
	name, located := withoutLine(piece)
	slashed := strings.ReplaceAll(name, `\`, "/")
	if len(name) > 2*policy.PreflightFieldChars || strings.Trim(slashed, "./~") == "" {
		return ""
	}
	if rel, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(rel) && filepath.Dir(root) != root {
		if rel == "." {
			return ""
		}
		return filepath.ToSlash(rel)
	}
	first, rest, nested := strings.Cut(slashed, "/")
	var is bool
	switch {
	case nested && (first == "" || len(first) == 2 && first[1] == ':'):
		is = !located && (first != "" || isFilesystem(rest, glued))
	case nested && (first == "~" || first == "$HOME" || first == ".."):
		is = !located
	default:
		is = !strings.ContainsAny(slashed, ":@") && !isHost(first, nested) && (isFile(slashed) || strings.HasSuffix(slashed, "/") || slices.Contains(strings.Split(slashed, "/"), ".."))
	}
	if !is {
		return ""
	}
	return check.Printable(strings.TrimPrefix(name, "./"))
}

// withoutLine takes ":12" or ":12:3" off a path. An absolute path that has one comes from a trace.
func withoutLine(piece string) (name string, located bool) {
	name = piece
	for range 2 {
		if bare := strings.TrimRight(name, "0123456789"); bare != name && strings.HasSuffix(bare, ":") {
			name = strings.TrimSuffix(bare, ":")
		}
	}
	return name, name != piece
}

// isFilesystem tells /etc/passwd and /srv/app/main.py from /api/users and /robots.txt.
func isFilesystem(belowRoot string, glued bool) bool {
	first, rest, nested := strings.Cut(belowRoot, "/")
	switch {
	case !nested || rest == "":
		return false
	case slices.Contains(policy.SystemRoots, first), (first == "home" || first == "Users") && strings.Contains(rest, "/"):
		return true
	}
	return !glued && first != "" && !slices.Contains(policy.RouteRoots, first) && isFile(rest)
}

// isHost recognises the start of a link that was pasted without its scheme.
func isHost(first string, nested bool) bool {
	return nested && slices.Contains(policy.HostEndings, path.Ext(first))
}

func isFile(slashed string) bool {
	base := path.Base(slashed)
	if slices.Contains(policy.TargetFileNames, base) {
		return true
	}
	extension := path.Ext(base)
	return extension != "" && extension != base && slices.Contains(policy.TargetExtensions, extension[1:]) && !slices.Contains(policy.ProductNames, strings.ToLower(slashed))
}
