// Package bundle says which files omh installs, and where they go.
package bundle

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/store"
)

// A Layout names the places that installing uses in an omh home.
type Layout struct{ Root string }

// In returns the layout of a home.
func In(home store.Reader) Layout { return Layout{home.Root} }

// RecordsDir holds what omh knows of its own installation.
func (l Layout) RecordsDir() string { return filepath.Join(l.Root, "install") }

// UndoDir holds a record of each edit to another program's config. Uninstall undoes them all.
func (l Layout) UndoDir() string { return filepath.Join(l.RecordsDir(), "undo") }

// PluginRecordsDir holds the manifest of the plugin in each Hermes home.
func (l Layout) PluginRecordsDir() string { return filepath.Join(l.RecordsDir(), "plugins") }

// BackupsDir holds the user's files that --force moved out of the way.
func (l Layout) BackupsDir() string { return filepath.Join(l.Root, "backups") }

// LockPath is the file that locking RecordsDir creates. It also marks the folder as an omh home.
func (l Layout) LockPath() string { return filepath.Join(l.Root, ".install.lock") }

// SkillsDir is the folder that Hermes scans.
func (l Layout) SkillsDir() string { return l.Skills().Root }

// SkillPath is where a skill's SKILL.md is installed.
func (l Layout) SkillPath(skill *record.Skill) string {
	return filepath.Join(l.SkillsDir(), SkillFile(skill.Display))
}

// BinaryPath is the copy of omh that the plugins and MCP hosts run.
func (l Layout) BinaryPath() string { return filepath.Join(l.Binary().Root, binaryName()) }

// Skills is the tree of installed skills. Hermes tells its model to edit skills, so edits to them are merged.
func (l Layout) Skills() managed.Tree {
	tree := l.tree("skills")
	tree.Originals = filepath.Join(l.RecordsDir(), "skills.originals")
	return tree
}

// Binary is the tree that holds the copy of omh.
func (l Layout) Binary() managed.Tree { return l.tree("bin") }

func (l Layout) tree(name string) managed.Tree {
	return managed.Tree{
		Root:     filepath.Join(l.Root, name),
		Manifest: filepath.Join(l.RecordsDir(), name+".json"),
		Stage:    filepath.Join(l.RecordsDir(), "."+name+".tmp"),
	}
}

// Plugin is the tree of the plugin in a Hermes home.
func (l Layout) Plugin(home hermes.Home) managed.Tree {
	root := home.OMHPluginDir()
	return managed.Tree{
		Root:     root,
		Manifest: managed.RecordPath(l.PluginRecordsDir(), root),
		Stage:    filepath.Join(home.Dir, ".omh-staged"),
	}
}

// PluginHomes lists the Hermes homes that the plugin was installed in.
func (l Layout) PluginHomes() ([]hermes.Home, error) {
	roots, err := managed.Roots(l.PluginRecordsDir())
	homes := make([]hermes.Home, len(roots))
	for i, root := range roots {
		homes[i] = hermes.Home{Dir: filepath.Dir(filepath.Dir(root))}
	}
	return homes, err
}

// ServesHermes reports whether the skills for Hermes were installed. A home may serve other hosts alone.
func (l Layout) ServesHermes() bool { return disk.Taken(l.Skills().Manifest) }

// Installed reports whether setup or install has put anything here.
func (l Layout) Installed() bool {
	return l.ServesHermes() || disk.Taken(l.Binary().Manifest)
}

// ScannedBy reports whether Hermes, with that config, finds the installed skills.
func (l Layout) ScannedBy(home hermes.Home, config hermes.Config) bool {
	return slices.ContainsFunc(config.SkillRoots(home), func(root string) bool {
		return disk.Within(l.SkillsDir(), root)
	})
}

// ListedIn reports whether a home's config names the skills folder, which need not exist.
func (l Layout) ListedIn(home hermes.Home) bool {
	config, _ := hermes.ProcessEnv().ReadConfig(home) // planning an edit reports a fault in the file
	return slices.ContainsFunc(slices.Concat(config.ExternalDirs, config.MissingDirs), func(dir string) bool {
		return disk.Within(dir, l.SkillsDir())
	})
}

// TakenOver reports whether the plugin in a Hermes home runs from another omh home.
// It does not if this home has only been moved.
func (l Layout) TakenOver(home hermes.Home) bool {
	owner := home.OMHHome()
	return owner != "" && !disk.Same(owner, l.Root) && Layout{owner}.Installed()
}

// ActiveHome is the Hermes home that a command works on. One that is set up already keeps
// the path that its records know it by, whichever link it was reached through.
func ActiveHome(r *env.Reader) (hermes.Home, error) {
	if r.HermesHome == "" {
		return hermes.ProcessEnv().ActiveHome()
	}
	known, _ := In(r.Home).PluginHomes() // planning reports a damaged record
	for _, home := range known {
		if disk.Same(home.Dir, r.HermesHome) {
			return home, nil
		}
	}
	return hermes.Home{Dir: r.HermesHome}, nil
}

// The files by which a home of the Python oh-my-hermes is known.
const (
	PythonManifest = "manifest.json"
	PythonSettings = "setup-profile.json"
)

// IsPythonHome reports whether a folder is a home of the Python oh-my-hermes, whose files share our names.
func IsPythonHome(dir string) bool {
	if disk.Exists(filepath.Join(dir, PythonSettings)) {
		return true
	}
	var manifest struct {
		Package string `json:"package"`
	}
	data, _ := disk.Head(filepath.Join(dir, PythonManifest), policy.MigrationFileBytes)
	text, err := codec.Text(data)
	return err == nil && json.Unmarshal([]byte(text), &manifest) == nil && manifest.Package == "oh-my-hermes"
}

func binaryName() string {
	if runtime.GOOS == "windows" {
		return policy.Name + ".exe"
	}
	return policy.Name
}
