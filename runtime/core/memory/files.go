package memory

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/core/request/paths"
	"omh/runtime/kit/disk"
)

// filesNamed returns the project's files and folders that a memory names, and that exist now.
func (l *Library) filesNamed(dir string, m *note) (files []string) {
	if isGlobal(m) {
		return nil
	}
	for _, name := range paths.Targets(m.Summary+"\n"+m.Content, dir) {
		if l.holds(name) && len(files) < policy.MemoryFiles {
			files = append(files, name)
		}
	}
	return files
}

func (l *Library) holds(name string) bool {
	return filepath.IsLocal(name) && disk.Taken(filepath.Join(l.root, name))
}

// missingFiles returns the files that a memory is about and that are gone. Besides those that
// existed when it was captured, it counts any path in the summary that has a folder and an extension.
func (l *Library) missingFiles(m *note) (missing []string) {
	if isGlobal(m) {
		return nil
	}
	named := slices.Clone(m.Files)
	for word := range strings.FieldsSeq(m.Summary) {
		word = strings.Trim(word, "`'\"(),;:.")
		isKnown := slices.ContainsFunc(named, func(name string) bool { return strings.HasSuffix(name, word) })
		if isFilePath(word) && !isKnown {
			named = append(named, word)
		}
	}
	return slices.DeleteFunc(named, l.holds)
}

// isFilePath accepts src/cart.py, and neither a link such as example.com/a.html nor a pattern.
func isFilePath(word string) bool {
	folder, _, hasFolder := strings.Cut(word, "/")
	extension := strings.TrimPrefix(path.Ext(word), ".")
	hasExtension := extension != "" && strings.Trim(extension, "0123456789") != ""
	isPlain := !strings.ContainsAny(folder, ".:~") && !strings.ContainsAny(word, "*<{$")
	return hasFolder && hasExtension && isPlain && filepath.IsLocal(word)
}
