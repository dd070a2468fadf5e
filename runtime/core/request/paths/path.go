package paths

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A project tells paths from other words: by their form and, where that leaves doubt, by looking.
type project struct {
	root, dir string // free of links; dir is where the message was said
	lookups   int
}

func projectAround(dir string) project {
	p := project{dir: disk.Resolve(dir)}
	p.root = p.dir
	if repo, err := git.Discover(dir); err == nil {
		p.root = repo.Root
	}
	return p
}

// mayLook bounds what a long message can cost.
func (p *project) mayLook() bool {
	p.lookups++
	return p.lookups <= policy.TargetLookups
}

// fromRoot returns a path from the project's root, or "" for one that is not below it.
func (p *project) fromRoot(absolute string) string {
	rel, err := filepath.Rel(p.root, absolute)
	if err != nil || !filepath.IsLocal(rel) || filepath.Dir(p.root) == p.root {
		return ""
	}
	return codec.Printable(filepath.ToSlash(rel))
}

// existing returns the target for a relative name that the project has, or "".
func (p *project) existing(name string) string {
	if len(name) > policy.PreflightFieldChars || !filepath.IsLocal(name) || !p.mayLook() {
		return ""
	}
	for _, base := range []string{p.dir, p.root} {
		if at := filepath.Join(base, name); at != p.root && disk.Taken(at) {
			return p.fromRoot(at)
		}
	}
	return ""
}

// reached returns the target for a name that starts outside the caller's folder and leads into the project, or "".
func (p *project) reached(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, _ := os.UserHomeDir()
		name = filepath.Join(home, rest)
	} else if strings.HasPrefix(name, "../") {
		name = filepath.Join(p.dir, name)
	}
	if !filepath.IsAbs(name) {
		return ""
	}
	if target := p.fromRoot(name); target != "" || !p.mayLook() {
		return target
	}
	return p.fromRoot(disk.Resolve(name))
}

// A placement is what the surroundings of a piece say about its leading slash.
type placement int

const (
	plain   placement = iota
	glued             // to other words, so it may be the tail of a longer name
	ordered           // straight after a verb such as "delete"
)

// inWord returns the targets in what stands between two spaces.
func (p *project) inWord(word string, afterOrder bool) (targets []string) {
	for piece := range strings.FieldsFuncSeq(word, separates) {
		in := plain
		if strings.ContainsFunc(piece, unspaced) {
			in = glued
		} else if afterOrder {
			in = ordered
		}
		if in == glued && strings.ContainsAny(piece, "./") {
			// Only the disk can tell a name in such a script from the words around it.
			name := strings.TrimRightFunc(strings.TrimRight(piece, "."), unspaced)
			if strings.ContainsFunc(name, unspaced) {
				if target := p.existing(name); target != "" {
					targets = append(targets, target)
					continue
				}
			}
		}
		for part := range strings.FieldsFuncSeq(piece, unspaced) {
			if target := p.target(part, in); target != "" {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

// unspaced reports a letter of a script that sets no space around a path.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func separates(r rune) bool {
	isWidePunctuation := r >= utf8.RuneSelf && unicode.IsPunct(r)
	return strings.ContainsRune("\"'`(),;<>|=!?", r) || unicode.IsControl(r) || isWidePunctuation
}

// target returns the path that a piece of a word is, or "".
func (p *project) target(piece string, in placement) string {
	name, located := withoutLine(strings.TrimRight(strings.Trim(piece, "*[]"), ".:"))
	if slices.Contains(policy.DocumentNames, name) {
		return p.existing(name + ".md")
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	if len(name) > 2*policy.PreflightFieldChars || strings.Trim(slashed, "./~") == "" {
		return ""
	}
	if target := p.reached(name); target == "." {
		return ""
	} else if target != "" {
		return target
	}
	first, rest, nested := strings.Cut(slashed, "/")
	var isPath bool
	switch {
	case nested && (first == "" || len(first) == 2 && first[1] == ':'):
		isPath = !located && (first != "" || isFilesystem(rest, in))
	case nested && (first == "~" || first == "$HOME" || first == ".."):
		isPath = !located
	default:
		isPath = isRelative(slashed)
		// A name that is sure to be a file needs looking for only when it could start in two places.
		if (isPath && p.dir != p.root) || (!isPath && strings.ContainsAny(slashed, "./")) {
			if target := p.existing(name); target != "" {
				return target
			}
		}
	}
	if !isPath {
		return ""
	}
	return codec.Printable(strings.TrimPrefix(name, "./"))
}

// withoutLine takes ":12", ":12:3" or ":12-20" off a path. An absolute path that has one comes from a trace.
func withoutLine(piece string) (name string, located bool) {
	name = piece
	for range 2 {
		if bare := strings.TrimRight(name, "0123456789-"); bare != name && strings.HasSuffix(bare, ":") {
			name = strings.TrimSuffix(bare, ":")
		}
	}
	return name, name != piece
}

// isFilesystem tells /etc/passwd and /srv/app/main.py from /api/users, /robots.txt and /account/index.html.
func isFilesystem(belowRoot string, in placement) bool {
	first, rest, nested := strings.Cut(belowRoot, "/")
	switch {
	case !nested || rest == "":
		return false
	case slices.Contains(policy.SystemRoots, first):
		return true
	case (first == "home" || first == "Users") && strings.Contains(rest, "/"):
		return true
	case in == ordered && slices.Contains(policy.MachineRoots, first):
		return true
	case in == glued || first == "" || slices.Contains(policy.RouteRoots, first):
		return false
	}
	mayBeServed := slices.Contains(policy.ServedExtensions, path.Ext(rest)) && !slices.Contains(policy.DataRoots, first)
	return isFile(rest) && !mayBeServed
}

// isRelative reports whether a name has the form of a path in a project.
func isRelative(slashed string) bool {
	first, _, nested := strings.Cut(slashed, "/")
	isBareLink := nested && slices.Contains(policy.HostEndings, path.Ext(first))
	if isBareLink || strings.ContainsAny(slashed, ":@") {
		return false
	}
	if !nested {
		return isFile(slashed)
	}
	// Below a folder any extension will do, but not a symbol such as net/http.Client.
	extension := strings.TrimPrefix(path.Ext(slashed), ".")
	ordinary := extension != "" && unicode.IsLower(rune(extension[0])) &&
		strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	goesUp := slices.Contains(strings.Split(slashed, "/"), "..")
	return ordinary || goesUp || isFile(slashed) || strings.HasSuffix(slashed, "/")
}

func isFile(slashed string) bool {
	base := path.Base(slashed)
	if slices.Contains(policy.TargetFileNames, base) {
		return true
	}
	extension := path.Ext(base)
	if extension == "" || extension == base || slices.Contains(policy.ProductNames, strings.ToLower(slashed)) {
		return false
	}
	return slices.Contains(policy.TargetExtensions, extension[1:])
}
