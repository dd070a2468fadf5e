package fanout

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
)

// changedHookFiles returns those of the changed paths that decide what git's hooks run. Hooks run outside
// every sandbox, so an executor that edits one could act as the user.
func (l *landing) changedHookFiles(work string, changed []string) []string {
	ctx, repo := l.w.Context, l.repo
	hooks := readHooks(l.hooks, filepath.Join(repo.Root, ".husky"))
	isHookName := func(name string) bool { return match.AnyWildcard(policy.HookFiles, name) }
	return slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		own := filepath.Join(repo.Root, file)
		switch {
		case slices.ContainsFunc(strings.Split(file, "/"), isHookName):
			return false
		case disk.Within(own, l.hooks), hooks.use(own, file):
			return false
		case path.Base(file) == "package.json":
			return hookSettings(ctx, repo, l.head.Commit, file) == hookSettings(ctx, repo, work, file)
		}
		return true
	})
}

// installedHooks are the hooks in force: where their links lead, and the words in their text.
type installedHooks struct {
	files, words []string
}

func readHooks(dirs ...string) (hooks installedHooks) {
	const searched = 64 << 10
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // A missing folder holds no hook.
		for _, entry := range entries {
			file := filepath.Join(dir, entry.Name())
			text, err := disk.Head(file, searched)
			if err != nil || strings.HasSuffix(file, ".sample") || bytes.Contains(text, []byte{0}) {
				continue
			}
			hooks.files = append(hooks.files, disk.Resolve(file))
			hooks.words = append(hooks.words, strings.FieldsFunc(string(text), func(r rune) bool {
				return strings.ContainsRune(" \t\r\n\"'`;&|()=", r)
			})...)
		}
	}
	return hooks
}

// use reports whether a hook is a link to a file, or names it as it would a script to run.
func (h installedHooks) use(absolute, relative string) bool {
	if slices.Contains(h.files, disk.Resolve(absolute)) {
		return true
	}
	canBeNamed := strings.ContainsAny(relative, "./") // A bare word such as "test" is more likely a command.
	return slices.ContainsFunc(h.words, func(word string) bool {
		return canBeNamed && word == relative || strings.HasSuffix(word, "/"+relative)
	})
}

// hookSettings returns the parts of a package.json that are about hooks, as a commit has them.
func hookSettings(ctx context.Context, repo git.Repo, commit, file string) string {
	var keys map[string]jsontext.Value
	if data, err := repo.ReadFile(ctx, commit, file); err != nil || json.Unmarshal(data, &keys) != nil {
		return ""
	}
	var settings strings.Builder
	for _, key := range policy.HookKeys {
		if value := keys[key]; value.Canonicalize() == nil {
			settings.WriteString(key + string(value))
		}
	}
	return settings.String()
}
