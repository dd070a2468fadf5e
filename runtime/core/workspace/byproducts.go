package workspace

import (
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// withoutByproducts leaves out the caches and what commands have written, unless git tracks them.
func withoutByproducts(all git.Snapshot, memory *record.TreeMemory) git.Snapshot {
	return all.Without(func(f git.File) bool {
		return !f.Tracked && (git.InCache(f.Path) || isByproduct(f.Path, memory))
	})
}

func isByproduct(name string, memory *record.TreeMemory) bool {
	if _, listed := slices.BinarySearch(memory.Byproducts, name); listed {
		return !IsSource(name) && !isNamed(name, policy.LockFiles) || isOutput(name)
	}
	_, listed := slices.BinarySearch(memory.Byproducts, toolFolderOf(name))
	return listed
}

// toolFolderOf returns the outermost folder of a path that only a tool writes to, with a final slash, or "".
func toolFolderOf(name string) string {
	end := 0
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		end += len(part) + 1
		if isToolFolder(part) {
			return name[:end]
		}
	}
	return ""
}

// isOutput reports whether a path has the name of a report, or lies in a folder for build output.
func isOutput(name string) bool {
	inOutputFolder := slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return isNamed(folder, policy.OutputFolders)
	})
	return inOutputFolder || isNamed(name, policy.ReportNames) && !IsSource(name)
}

// isInput reports whether a file is of a kind that can change what a test does.
func isInput(name string) bool {
	if isOutput(name) {
		return false
	}
	return IsSource(name) || hasExtension(name, policy.DataExtensions) || testrun.RoleOf(name) != testrun.RoleCode
}

// ReadAgain reads the tree after a command that started on v, and learns what that command writes.
// It also returns the other files that changed or appeared meanwhile, which the command may not have seen.
func (v *Version) ReadAgain(r *env.Reader) (now *Version, disturbed []git.Change, err error) {
	now, err = v.read(r, v.memory)
	if err != nil || now.Fingerprint == "" || now.allFingerprint == v.allFingerprint {
		return now, nil, err
	}
	memory := *v.memory
	memory.Byproducts = slices.Clone(memory.Byproducts)
	memory.Appeared = slices.Clone(memory.Appeared)
	for _, c := range git.Diff(withoutByproducts(v.all, v.memory), now.Files) {
		f, _ := now.Files.Find(c.Path)
		toolFolder := toolFolderOf(c.Path)
		switch {
		case c.Kind == git.Added && isNamed(c.Path, policy.LockFiles):
			// The command made it from the files that it saw. It counts from now on.
		case f.Tracked:
			disturbed = append(disturbed, c)
		case c.Kind == git.Added && toolFolder != "" && !v.all.Holds(strings.TrimSuffix(toolFolder, "/")):
			memory.Byproducts = append(memory.Byproducts, toolFolder)
		case slices.Contains(v.memory.Appeared, c.Path) && !IsSource(c.Path):
			memory.Byproducts = append(memory.Byproducts, c.Path)
		case c.Kind == git.Added && isInput(c.Path):
			// Either the command or a person made it. The next run shows which.
			memory.Appeared = append(memory.Appeared, c.Path)
			disturbed = append(disturbed, c)
		case c.Kind == git.Added:
			memory.Byproducts = append(memory.Byproducts, c.Path)
		default:
			disturbed = append(disturbed, c)
		}
	}
	memory.Byproducts = now.untrackedAmong(memory.Byproducts)
	memory.Appeared = now.untrackedAmong(memory.Appeared)
	return v.version(now.all, &memory), disturbed, nil
}

// untrackedAmong returns, in order, the paths that git does not track and that a record can hold exactly. Past the
// limit, those that are gone go first. A file that is left off counts as content, which errs towards stale.
func (v *Version) untrackedAmong(paths []string) []string {
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
		f, _ := v.all.Find(name)
		return f.Tracked || !utf8.ValidString(name) || record.Path.Clean(name) != name
	})
	if len(paths) > policy.TreeByproducts {
		paths = slices.DeleteFunc(paths, func(name string) bool { return !disk.Taken(v.Abs(name)) })
	}
	return paths[:min(len(paths), policy.TreeByproducts)]
}

// ExpectOutput notes that a stream goes to a file of the tree, if it does. The shell creates that file before omh
// starts, and it grows while the command runs. It is a by-product all the same.
func (v *Version) ExpectOutput(stream io.Writer) {
	file, _ := stream.(*os.File)
	output, err := file.Stat()
	if err != nil || !output.Mode().IsRegular() {
		return
	}
	for f := range v.Files.All() {
		if f.Tracked {
			continue
		}
		if info, err := os.Lstat(v.Abs(f.Path)); err == nil && os.SameFile(info, output) {
			*v = *v.WithByproducts([]string{f.Path})
			return
		}
	}
}

// Byproducts lists the files that commands are known to write in the tree.
func (v *Version) Byproducts() []string { return v.memory.Byproducts }

// WithByproducts returns the version as it is when more by-products are known.
func (v *Version) WithByproducts(paths []string) *Version {
	if len(paths) == 0 || v.Fingerprint == "" {
		return v
	}
	memory := *v.memory
	memory.Byproducts = v.untrackedAmong(slices.Concat(memory.Byproducts, paths))
	return v.version(v.all, &memory)
}

// Disturbed lists the files that differ from an earlier version, less the lock files and the new output of tools.
func (v *Version) Disturbed(before *Version) []git.Change {
	return slices.DeleteFunc(git.Diff(before.Files, v.Files), func(c git.Change) bool {
		isOutput := c.Kind == git.Added && (!isInput(c.Path) || toolFolderOf(c.Path) != "")
		return isOutput || isNamed(c.Path, policy.LockFiles)
	})
}
