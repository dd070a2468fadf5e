package git

import (
	"context"
	"strings"
)

// Ignored lists, from the root, the outermost files and folders that git ignores. A folder ends in a slash.
func (r Repo) Ignored(ctx context.Context) (paths []string, err error) {
	out, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").output(ctx)
	folder := ""
	for _, path := range fields(out) {
		if folder != "" && strings.HasPrefix(path, folder) {
			continue
		}
		if strings.HasSuffix(path, "/") {
			folder = path
		}
		paths = append(paths, path)
	}
	return paths, err
}

// Ignores reports whether git ignores a folder, given from the root, and tracks nothing in it.
func (r Repo) Ignores(ctx context.Context, folder string) bool {
	ask := r.git("check-ignore", "--quiet", "./"+folder+"/").environ("GIT_LITERAL_PATHSPECS=0")
	return ask.run(ctx) == nil
}
