package pyimport

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/host/git"
	"omh/runtime/host/hermes"
	"omh/runtime/host/hermes/statedb"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// An old home knows a project only by an identity that holds no path. So projects are
// looked for, and each one's identity is worked out again.

// projectRoot returns the working tree that dir is in, or else dir.
func projectRoot(dir string) string {
	if repo, err := git.Discover(dir); err == nil {
		dir = repo.Root
	}
	return disk.Resolve(dir)
}

// otherProjects yields those that Hermes has worked in, and then those below the user's home.
func otherProjects(r *env.Reader) iter.Seq[string] {
	return func(yield func(root string) bool) {
		host := hermes.ProcessEnv()
		for _, home := range host.Profiles(hermes.Home{Dir: r.HermesHome}) {
			folders, _ := statedb.Folders(home.Dir) // one more place to look, no more
			for _, dir := range folders {
				if filepath.IsAbs(dir) && disk.IsDir(dir) && !yield(projectRoot(dir)) {
					return
				}
			}
		}
		if user := host.UserHome(); user != "" {
			projectsBelow(disk.Resolve(user))(yield)
		}
	}
}

// projectsBelow searches breadth first, so that the limit cuts off only the deepest folders.
func projectsBelow(top string) iter.Seq[string] {
	return func(yield func(root string) bool) {
		queue, seen := []string{top}, map[string]bool{top: true}
		for i := 0; i < len(queue); i++ {
			dir := queue[i]
			entries, _ := os.ReadDir(dir)
			isProject := slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
				return e.Name() == ".git" || e.Name() == ".omh"
			})
			if isProject && !yield(dir) {
				return
			}
			name := filepath.Base(dir)
			if i > 0 && (name[0] == '.' || slices.Contains(policy.FoldersWithoutProjects, name)) {
				continue
			}
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				linked := entry.Type()&fs.ModeSymlink != 0 && disk.IsDir(path)
				if linked {
					path = disk.Resolve(path)
				}
				if (linked || entry.IsDir()) && !seen[path] && len(queue) < policy.MigrationSearchFolders {
					queue = append(queue, path)
					seen[path] = true
				}
			}
		}
	}
}

// identities returns what the old program has called a project: the identity in its own
// file, and a digest of the remote `origin`, or of the only remote.
func identities(r *env.Reader, root string) (refs []string) {
	for _, folder := range []string{".omh", ".omh" + AsideSuffix} { // a project's own old home moves too
		var file struct {
			Identity string `json:"identity"`
		}
		if read(filepath.Join(root, folder, "project-identity.json"), &file) == nil {
			refs = append(refs, file.Identity)
		}
	}
	repo, err := git.Discover(root)
	if err != nil || !disk.Same(repo.Root, root) {
		return refs
	}
	remotes := repo.Remotes(r.Context)
	for name, url := range remotes {
		if name == "origin" || len(remotes) == 1 {
			refs = append(refs, "repo:"+codec.Digest(hostAndPath(url))[:32])
		}
	}
	return refs
}

// hostAndPath spells https://user@Host/a/b.git and git@host:a/b alike, as host/a/b.
func hostAndPath(url string) string {
	_, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = strings.Replace(url, ":", "/", 1)
	}
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndex(host, "@")+1:]
	return strings.ToLower(host) + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}
