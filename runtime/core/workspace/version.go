package workspace

import (
	"errors"
	"path"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/host/git"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
)

// A Version is a working tree at one moment.
type Version struct {
	Place
	// Fingerprint is equal for versions with the same content. It is empty for a large folder outside git.
	Fingerprint string
	// Files leaves out caches, what commands have written, and the records of omh and other tools.
	Files git.Snapshot

	// all has caches and by-products too, and allFingerprint is its fingerprint.
	all            git.Snapshot
	allFingerprint string
	// onDisk is what the files of the tree hold. It differs from all only for the staged version.
	onDisk git.Snapshot
	memory *record.TreeMemory
	// keptBases holds the bases that have been read, by fingerprint. The end of a turn asks for one three times.
	keptBases map[string]Base
}

// Read returns the working tree around dir as it is now.
func Read(r *env.Reader, dir string) (*Version, error) {
	place, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	return place.Read(r)
}

// Read returns the working tree as it is now.
func (p Place) Read(r *env.Reader) (*Version, error) {
	memory, err := registry.TreeMemories.GetOrDefault(r.Home, p.Key())
	if err != nil {
		return nil, err
	}
	return p.read(r, memory)
}

func (p Place) read(r *env.Reader, memory *record.TreeMemory) (*Version, error) {
	var (
		all git.Snapshot
		err error
	)
	if p.InGit() {
		all, err = p.readRepository(r)
	} else {
		all, err = p.readFolder(disk.Resolve(r.HermesHome))
	}
	if errors.Is(err, errTooManyFiles) {
		return &Version{Place: p, memory: memory}, nil
	} else if err != nil {
		return nil, err
	}
	return p.version(p.followLinks(p.withoutRecords(r, all)), memory), nil
}

// Staged returns the version that a commit would hold.
func (v *Version) Staged(r *env.Reader) (*Version, error) {
	if !v.InGit() {
		return nil, errors.New("nothing is staged outside a git repository; leave out --staged")
	}
	files, err := v.repo.StagedFiles(r.Context, v.all)
	if err != nil {
		return nil, err
	}
	staged := v.version(v.withoutRecords(r, files), v.memory)
	staged.onDisk = v.all
	return staged, nil
}

// withoutRecords leaves out the homes that lie inside the tree, or recording a result would make it stale.
// The same goes for an issue tracker that keeps its records there.
func (p Place) withoutRecords(r *env.Reader, files git.Snapshot) git.Snapshot {
	omhHome, hermesHome := p.folderInside(r.Home.Root), p.folderInside(r.HermesHome)
	return files.Without(func(f git.File) bool {
		top, _, _ := strings.Cut(f.Path, "/")
		switch {
		case omhHome != "" && strings.HasPrefix(f.Path, omhHome):
			return !strings.HasSuffix(f.Path, ChecksFile)
		case hermesHome != "" && strings.HasPrefix(f.Path, hermesHome):
			return !f.Tracked
		default:
			return slices.Contains(policy.TrackerFolders, top)
		}
	})
}

// folderInside returns dir from the root with a final slash, or "" unless it lies below the root.
func (p Place) folderInside(dir string) string {
	if rel := p.Rel(disk.Resolve(dir)); rel != "" && rel != "." {
		return rel + "/"
	}
	return ""
}

func (p Place) version(all git.Snapshot, memory *record.TreeMemory) *Version {
	v := &Version{Place: p, Files: withoutByproducts(all, memory), all: all, onDisk: all, memory: memory}
	v.keptBases = map[string]Base{}
	v.allFingerprint = all.Fingerprint()
	v.Fingerprint = v.allFingerprint
	if v.Files.Len() < all.Len() {
		v.Fingerprint = v.Files.Fingerprint()
	}
	for _, alias := range memory.Aliases {
		if alias.WithByproducts == v.allFingerprint || alias.WithByproducts == v.Fingerprint {
			v.Fingerprint = alias.Fingerprint
			break
		}
	}
	return v
}

// Watches reports whether the fingerprint covers a folder, given from the root.
// It does not cover one that git ignores.
func (v *Version) Watches(dir string) bool {
	return v.Fingerprint != "" && (dir == "." || v.all.Holds(dir))
}

// Untracked lists the source and data files that git does not track.
func (v *Version) Untracked() (paths []string) {
	for f := range v.Files.All() {
		if v.InGit() && !f.Tracked && !strings.HasSuffix(f.Path, ChecksFile) && isInput(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// IsSource reports whether a file's name is that of a program's source.
func IsSource(name string) bool { return hasExtension(name, policy.SourceExtensions) }

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isNamed reports whether the last part of a path matches one of the patterns.
func isNamed(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(name))
		return matched
	})
}

// isToolFolder reports whether a name is that of a cache, of installed packages or of a build tool's own folder.
func isToolFolder(name string) bool {
	return slices.Contains(policy.UnwatchedFolders, name) || git.InCache(name)
}
