package skillcheck

import (
	"bytes"
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	link     = regexp.MustCompile(`\]\(([^()\s]+)\)`)
	// ownFile is a path with an extension that may lead to one of the skill's files.
	ownFile   = regexp.MustCompile(`(?:^|[\s"'(]|(\$\{HERMES_SKILL_DIR\}/))([a-z]+/[\w./-]+\.[a-z]+)(?:$|[\s"'):#])`)
	namedTool = regexp.MustCompile("(?:`(\\w+)`|\\*\\*(\\w+)\\*\\*|\\b[Uu]se the (\\w+)) tool\\b")
)

// texts checks what SKILL.md and its references name: files, tools of Hermes and commands of omh.
func (k *check) texts() {
	page := k.folder.Page
	k.lines(k.folder.Files[0], page.Body, page.BodyLine)
	for _, file := range k.folder.Files[1:] {
		if path.Dir(file.Name) != "references" || path.Ext(file.Name) != ".md" {
			continue
		}
		k.lines(file, string(file.Data), 1)
		if !k.isNamed(file) {
			cause := "nothing names " + file.Name + ", so an install from a tap leaves it out"
			k.add(place{file.Source, 1, 1}, Link, cause, "link it in the skill's text")
		}
	}
}

// isNamed reports whether another file of the skill names a file.
func (k *check) isNamed(file ir.File) bool {
	stem := []byte(strings.TrimSuffix(path.Base(file.Name), ".md"))
	return slices.ContainsFunc(k.folder.Files, func(other ir.File) bool {
		return other.Name != file.Name && bytes.Contains(other.Data, stem)
	})
}

func (k *check) lines(file ir.File, text string, firstLine int) {
	isPage := file.Name == k.folder.Files[0].Name
	var fence string // that opened the block of code at hand
	for i, line := range strings.Split(text, "\n") {
		at := place{file.Source, firstLine + i, 1}
		trimmed := strings.TrimSpace(line)
		switch {
		case fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
		case fence != "" && strings.HasPrefix(trimmed, fence):
			fence = ""
		case fence != "":
			k.code(at, trimmed, false)
		default:
			k.prose(at, line, isPage)
		}
	}
}

// prose checks a line outside any block of code. References often quote other documents, with links and
// tools that are not the skill's, so only their commands are checked.
func (k *check) prose(at place, line string, isPage bool) {
	if strings.Contains(line, "`") {
		for _, span := range codeSpan.FindAllStringIndex(line, -1) {
			k.code(place{at.file, at.line, span[0] + 2}, line[span[0]+1:span[1]-1], isPage)
		}
	}
	if !isPage {
		return
	}
	if strings.Contains(line, "](") {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
			k.link(at, found[1])
		}
	}
	if strings.Contains(line, " tool") {
		for _, found := range namedTool.FindAllStringSubmatch(line, -1) {
			k.tool(at, cmp.Or(found[1:]...))
		}
	}
}

// code checks a command or a path. A path may also be one in the user's project, so it counts as the
// skill's own only where that is plain.
func (k *check) code(at place, code string, inProseOfPage bool) {
	if strings.HasPrefix(code, "omh ") {
		if cause, fix, _ := strings.Cut(k.command(code), "; "); cause != "" {
			k.add(at, Command, cause, cmp.Or(fix, "`omh --help` lists what there is"))
		}
	}
	if !strings.Contains(code, "/") || !inProseOfPage && !strings.Contains(code, "${HERMES_SKILL_DIR}") {
		return
	}
	for _, found := range ownFile.FindAllStringSubmatch(code, -1) {
		name := found[2]
		folder, _, _ := strings.Cut(name, "/")
		isSupport := slices.Contains(k.rules.SupportFolders, folder) && k.holds(folder)
		if found[1] != "" || inProseOfPage && (isSupport || folder == "references") {
			k.needs(at, name)
		}
	}
}

func (k *check) link(at place, target string) {
	address, err := url.Parse(target)
	isLocal := err == nil && address.Scheme == "" && address.Host == "" && !strings.HasPrefix(address.Path, "/")
	if isLocal && strings.ContainsAny(address.Path, "./") && !strings.ContainsAny(target, "<{$") {
		k.needs(at, path.Clean(address.Path))
	}
}

// needs reports a file that the skill names and does not have.
func (k *check) needs(at place, name string) {
	switch {
	case strings.HasPrefix(name, "../"):
		k.add(at, Link, name+" is outside the skill, so an install leaves it out", "copy it in, or name its skill")
	case !k.holds(name):
		var names []string
		for _, file := range k.folder.Files {
			names = append(names, file.Name)
		}
		k.add(at, Link, "the skill has no file "+name, suggestion(name, names, "add it, or correct the path"))
	}
}

// holds reports whether the skill has a file or a folder of that name.
func (k *check) holds(name string) bool {
	return name == "." || slices.ContainsFunc(k.folder.Files, func(file ir.File) bool {
		return file.Name == name || strings.HasPrefix(file.Name, name+"/")
	})
}

// tool checks a word that the text calls a tool. A skill may mean a program or a plugin's tool by that,
// so only another agent's tool and a near miss are reported.
func (k *check) tool(at place, name string) {
	if k.isTool(name) {
		return
	}
	isNearMiss := strings.Contains(name, "_") && codec.DidYouMean(name, k.rules.Tools.Names) != ""
	if isNearMiss || slices.Contains(k.rules.ForeignTools, name) {
		k.add(at, Tool, "Hermes has no tool "+name, suggestion(name, k.rules.Tools.Names, "name the one that it has"))
	}
}
