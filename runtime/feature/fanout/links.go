package fanout

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/runtime/host/sandbox"
	"omh/runtime/kit/disk"
)

// Copying a large folder of packages takes longer than all else that omh does for a unit. So its third-party
// packages are linked one by one, and only the rest is copied: programs, workspace links and editable installs.

// mayLinkPackages reports whether linking is worth it for a folder of the checkout at root, and known to be sound.
func mayLinkPackages(root, folder string) bool {
	// Only a sandbox keeps a write through a link from the user's own files.
	if !sandbox.Available() || !holdsMoreThan(folder, policy.CopiedPackageFiles) {
		return false
	}
	if filepath.Base(folder) != "node_modules" {
		return true
	}
	var members, others []string
	for _, name := range nodePackages(folder) {
		if slices.Contains(policy.PackagesThatNeedACopy, name) {
			return false
		}
		target := disk.Resolve(filepath.Join(folder, name))
		inProject, err := filepath.Rel(root, target)
		if err == nil && filepath.IsLocal(inProject) && !strings.Contains(inProject, "node_modules") {
			members = append(members, name)
		} else {
			others = append(others, target)
		}
	}
	// Node looks for a package's imports from its real place, where it would find the user's version of a member.
	return len(members) == 0 || !slices.ContainsFunc(others, func(dir string) bool { return namesAny(dir, members) })
}

func holdsMoreThan(folder string, limit int) bool {
	count := 0
	_ = filepath.WalkDir(folder, func(string, fs.DirEntry, error) error {
		count++
		if count > limit {
			return fs.SkipAll
		}
		return nil
	})
	return count > limit
}

// nodePackages lists the names of the packages in a node_modules folder, such as jest and @types/node.
func nodePackages(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // Copying reports a folder that cannot be read.
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "@"):
			for _, inner := range nodePackages(filepath.Join(folder, name)) {
				names = append(names, name+"/"+inner)
			}
		case !strings.HasPrefix(name, "."):
			names = append(names, name)
		}
	}
	return names
}

// namesAny reports whether the package in dir has one of some others among its dependencies.
func namesAny(dir string, packages []string) bool {
	const searched = 256 << 10
	manifest, _ := disk.Head(filepath.Join(dir, "package.json"), searched)
	return slices.ContainsFunc(packages, func(name string) bool {
		return bytes.Contains(manifest, []byte(`"`+name+`":`))
	})
}

// isThirdParty reports whether a folder is one installed package of Node or Python, or the store of pnpm.
func isThirdParty(folder string) bool {
	name := filepath.Base(folder)
	parent := filepath.Dir(folder)
	switch above := filepath.Base(parent); above {
	case "site-packages":
		// An installer writes to the record of the project's own install.
		return name != "__pycache__" && !disk.Exists(filepath.Join(folder, "direct_url.json"))
	case "node_modules":
		return name == ".pnpm" || !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "@")
	default:
		return strings.HasPrefix(above, "@") && filepath.Base(filepath.Dir(parent)) == "node_modules"
	}
}
