package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A search looks through folders for names that a survey does not have, and adds what git says about them.
type search struct {
	*survey
	repo   Repo
	marker marker
	began  time.Time
	// isFirst is true while the survey is being made. Later, a new file of rules makes it useless.
	isFirst  bool
	askedGit bool

	// These find the listing's unsure files, and the survey's folders, by their paths.
	unsureFiles map[string]File
	isWatched   map[string]bool
}

// throughChangedFolders searches the folders that may have gained a name.
func (s *search) throughChangedFolders(ctx context.Context) error {
	isUnchanged := make([]bool, len(s.folders))
	inParallel(len(s.folders), func(i int) {
		isUnchanged[i] = s.folders[i].mark.stillIs(s.marker.of(s.folders[i].path))
	})
	var changed []string
	unchanged := s.folders[:0]
	for i, folder := range s.folders {
		if isUnchanged[i] {
			unchanged = append(unchanged, folder)
		} else {
			changed = append(changed, folder.path)
		}
	}
	s.folders = unchanged
	if len(changed) == 0 {
		return nil
	}
	return s.through(ctx, changed)
}

// through searches some folders, and the new folders in them.
func (s *search) through(ctx context.Context, folders []string) error {
	s.unsureFiles = make(map[string]File, len(s.unsure))
	for _, f := range s.unsure {
		s.unsureFiles[f.Path] = f
	}
	s.isWatched = make(map[string]bool, len(s.folders)+len(folders))
	for _, folder := range s.folders {
		s.isWatched[folder.path] = true
	}
	for _, folder := range folders {
		s.isWatched[folder] = true
	}

	var newFiles []string
	for len(folders) > 0 {
		strangers, err := s.strangersIn(folders)
		if err != nil {
			return err
		}
		wanted, err := s.withoutIgnored(ctx, strangers)
		if err != nil {
			return err
		}
		folders = nil
		for _, name := range wanted {
			if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
				folders = append(folders, folder)
			} else {
				newFiles = append(newFiles, name)
			}
		}
	}
	return s.addUntracked(ctx, newFiles)
}

// strangersIn begins to watch some folders, and returns the names in them that only git can place. A folder ends in
// a slash. It goes on by itself into folders that hold known files.
func (s *search) strangersIn(folders []string) (strangers []string, err error) {
	for len(folders) > 0 {
		contents := make([]folderContent, len(folders))
		inParallel(len(folders), func(i int) { contents[i] = s.readFolder(folders[i]) })
		folders = nil
		for _, content := range contents {
			entries, err := s.watch(content)
			if err != nil {
				return nil, err
			}
			for _, name := range entries {
				folder, isFolder := strings.CutSuffix(name, "/")
				switch {
				case s.has(name):
				case isFolder && Snapshot{files: s.known}.Holds(folder):
					folders = append(folders, folder)
				default:
					strangers = append(strangers, name)
				}
			}
		}
	}
	return strangers, nil
}

type folderContent struct {
	marked
	entries []fs.DirEntry
	err     error
}

// readFolder takes the mark first, so that a name which comes meanwhile changes it.
func (s *search) readFolder(folder string) folderContent {
	content := folderContent{marked: marked{folder, s.marker.of(folder).ifSettledBy(s.began)}}
	abs := filepath.Join(s.repo.Root, folder)
	if info, err := os.Lstat(abs); err != nil || !info.IsDir() {
		content.err = fs.ErrNotExist
		return content
	}
	content.entries, content.err = os.ReadDir(abs)
	return content
}

// watch adds a folder and the rules in it to the survey, and returns the paths of its entries.
func (s *search) watch(content folderContent) (names []string, err error) {
	switch {
	case errors.Is(content.err, fs.ErrNotExist):
		return nil, nil // If it comes back, the folder above it changes.
	case content.err != nil && !errors.Is(content.err, fs.ErrPermission): // Git passes over such a folder too.
		return nil, content.err
	}
	s.folders = append(s.folders, content.marked)
	// The files of a submodule or a nested repository are listed by its own git.
	listed, isListed := s.unsureFiles[content.path]
	isNested := listed.IsSubmodule()
	for _, entry := range content.entries {
		name := path.Join(content.path, entry.Name())
		if name != ".git" && slices.Contains([]string{".git", ".gitignore", ".gitattributes"}, entry.Name()) {
			if err := s.watchRule(name); err != nil {
				return nil, err
			}
		}
		switch {
		case entry.Name() == ".git":
			isNested = isListed
		case entry.IsDir():
			names = append(names, name+"/")
		case entry.Type().IsRegular(), entry.Type()&fs.ModeSymlink != 0: // Git lists no socket or pipe.
			names = append(names, name)
		}
	}
	if !isNested {
		return names, nil
	}
	if nested, err := open(filepath.Join(s.repo.Root, content.path)); err == nil {
		return nil, s.watchRule(filepath.Join(nested.GitDir, "HEAD")) // Without that, it is an ordinary folder.
	}
	return nil, nil
}

// watchRule adds a file to the rules of a new survey. For an earlier survey, it fails unless the file is one of them.
func (s *search) watchRule(file string) error {
	if s.isFirst {
		s.rules = append(s.rules, marked{file, s.marker.behind(file)})
	} else if !slices.ContainsFunc(s.rules, func(rule marked) bool { return rule.path == file }) {
		return errMustList
	}
	return nil
}

// has reports whether the survey has a file, or a folder that ends in a slash.
func (s *search) has(name string) bool {
	if _, isIgnored := slices.BinarySearch(s.ignored, name); isIgnored {
		return true
	}
	if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
		return s.isWatched[folder]
	}
	_, isKnown := Snapshot{files: s.known}.Find(name)
	_, isUnsure := s.unsureFiles[name]
	return isKnown || isUnsure
}

// withoutIgnored notes the names that git ignores, and returns the others.
func (s *search) withoutIgnored(ctx context.Context, names []string) (wanted []string, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	s.askedGit = true
	var paths strings.Builder
	for _, name := range names {
		// With its slash, a folder would match a pattern for what is in it. Git sees for itself that it is one.
		paths.WriteString("./" + strings.TrimSuffix(name, "/") + "\x00")
	}
	args := []string{"check-ignore", "-z", "--stdin", "--verbose", "--non-matching"}
	if len(s.sparse) == 0 { // A sparse checkout has some of its rules only in the index.
		args = append(args, "--no-index")
	}
	out, err := s.repo.git(args...).environ("GIT_LITERAL_PATHSPECS=0").input(paths.String()).output(ctx)
	if err != nil && !exitedWith(err, 1) { // 1: none is ignored
		return nil, err
	}
	answers := fields(out) // the source, the line, the pattern and the path of each
	if len(answers) != 4*len(names) {
		return nil, errors.New("git check-ignore did not answer for each path")
	}
	for i, name := range names {
		pattern := answers[4*i+2]
		_, wasFile := s.unsureFiles[strings.TrimSuffix(name, "/")]
		switch {
		case pattern == "" || strings.HasPrefix(pattern, "!"):
			wanted = append(wanted, name)
		case wasFile && !s.isFirst:
			return nil, errMustList // An ignored folder has taken the place of a listed file.
		default:
			s.ignored = append(s.ignored, name)
		}
	}
	slices.Sort(s.ignored)
	return wanted, nil
}

// addUntracked adds the new files that git lists. It need not list all: a tracked file may have changed only the
// letter case of its name, on a file system that ignores that.
func (s *search) addUntracked(ctx context.Context, names []string) error {
	const most = 200 // for one command line
	if len(names) == 0 {
		return nil
	}
	if len(names) > most {
		return errMustList
	}
	args := append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, names...)
	out, err := s.repo.git(args...).output(ctx)
	untracked := fields(out)
	// Asked by name, git can miss a file that its whole listing has: one below a nested .git, beside tracked files.
	if len(untracked) < len(names) && !s.isFirst {
		return errMustList
	}
	for _, name := range untracked {
		s.unsure = append(s.unsure, File{Path: name})
	}
	return err
}
