package bindings

import (
	"os"
	"runtime"
	"strings"

	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// Ref returns the reference that stands for a workspace, however its path is spelled. Any
// folder of a git working tree is that tree.
func Ref(r *env.Reader, path string) string {
	workspace, _ := locate(r, path)
	return workspace
}

// locate returns the references of a workspace and of its repository, if it is in one.
func locate(r *env.Reader, path string) (workspace, repository string) {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	path = r.Abs(path)
	if disk.Exists(path) {
		if repo, err := git.Discover(path); err == nil {
			return digest(repo.Root), digest(repo.CommonDir)
		}
	}
	return digest(disk.Resolve(path)), ""
}

func digest(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" { // their file systems ignore case by default
		path = strings.ToLower(path)
	}
	return codec.Digest(path)[:32]
}
