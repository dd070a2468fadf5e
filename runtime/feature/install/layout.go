// Package install puts omh into Hermes and takes it out again, switches skills on and
// off, and checks the result. Every command that writes builds a whole plan first, so
// that a refusal leaves nothing behind.
package install

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/feature/install/pyimport"
	"omh/runtime/host/hermes"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/managed"
	"omh/runtime/kit/store"
)

// A Checker is another area's contribution to doctor. Checkers run at the same time.
type Checker func(*env.Reader) []record.DoctorCheck

// Area handles the install commands.
type Area struct {
	Checkers []Checker
}

// A layout names the places that installing uses in an omh home.
type layout struct{ root string }

func layoutOf(home store.Reader) layout { return layout{home.Root} }

// UndoDir is where the edits to other programs' configs are recorded. Uninstall undoes
// every edit that was made through it.
func UndoDir(home store.Reader) string { return layoutOf(home).undoDir() }

// BinaryPath is the copy of omh that the plugin and MCP hosts run.
func BinaryPath(home store.Reader) string { return layoutOf(home).binaryPath() }

// SkillPath is where a skill's SKILL.md is installed.
func SkillPath(home store.Reader, skill *record.Skill) string {
	return filepath.Join(layoutOf(home).skillsDir(), skillFolder(skill.Display), skillFile)
}

// Scanned reports whether Hermes, with that config, scans the installed skills.
func Scanned(home store.Reader, hermesHome hermes.Home, config hermes.Config) bool {
	return layoutOf(home).scanned(hermesHome, config)
}

func (l layout) scanned(home hermes.Home, config hermes.Config) bool {
	return slices.ContainsFunc(config.SkillRoots(home), func(root string) bool { return disk.Within(l.skillsDir(), root) })
}

// listedIn reports whether a home's config names the skills folder, which need not exist.
func (l layout) listedIn(home hermes.Home) bool {
	config, _ := hermes.ProcessEnv().ReadConfig(home) // planning its edit reports a fault in the file
	return slices.ContainsFunc(slices.Concat(config.ExternalDirs, config.MissingDirs), func(dir string) bool { return disk.Within(dir, l.skillsDir()) })
}

func (l layout) recordsDir() string { return filepath.Join(l.root, "install") }
func (l layout) undoDir() string    { return filepath.Join(l.recordsDir(), "undo") }
func (l layout) pluginsDir() string { return filepath.Join(l.recordsDir(), "plugins") }
func (l layout) backupsDir() string { return filepath.Join(l.root, "backups") }
func (l layout) lockPath() string   { return filepath.Join(l.root, ".install.lock") } // store.Lock of recordsDir
func (l layout) skillsDir() string  { return l.skills().Root }
func (l layout) binaryPath() string { return filepath.Join(l.binary().Root, binaryName()) }

func (l layout) skills() managed.Tree { return l.tree("skills") }
func (l layout) binary() managed.Tree { return l.tree("bin") }

func (l layout) tree(name string) managed.Tree {
	return managed.Tree{
		Root:     filepath.Join(l.root, name),
		Manifest: filepath.Join(l.recordsDir(), name+".json"),
		Stage:    filepath.Join(l.recordsDir(), "staged"),
	}
}

func (l layout) plugin(home hermes.Home) managed.Tree {
	root := home.OMHPluginDir()
	return managed.Tree{
		Root:     root,
		Manifest: managed.RecordPath(l.pluginsDir(), root),
		Stage:    filepath.Join(home.Dir, ".omh-staged"),
	}
}

// pluginHomes lists the Hermes homes that the plugin was installed in.
func (l layout) pluginHomes() ([]hermes.Home, error) {
	roots, err := managed.Roots(l.pluginsDir())
	homes := make([]hermes.Home, len(roots))
	for i, root := range roots {
		homes[i] = hermes.Home{Dir: filepath.Dir(filepath.Dir(root))}
	}
	return homes, err
}

// installed reports whether setup or install has put anything here.
func (l layout) installed() bool {
	return disk.Taken(l.skills().Manifest) || disk.Taken(l.binary().Manifest)
}

// refuseLegacy refuses to mix with the Python oh-my-hermes, whose files share our names.
func (l layout) refuseLegacy(homes ...hermes.Home) error {
	if pyimport.IsOld(l.root) {
		return fmt.Errorf("%s was made by the Python oh-my-hermes; run `omh setup --migrate`, or choose another folder with --omh-home", l.root)
	}
	for _, home := range homes {
		if root := home.OMHPluginDir(); disk.Taken(filepath.Join(root, ".omh-plugin-manifest.json")) {
			return fmt.Errorf("%s is the plugin of the Python oh-my-hermes; run `omh setup --migrate`", root)
		}
	}
	return nil
}

// activeHome is the Hermes home that a command works on. One that is set up already keeps
// the path that its records know it by, whichever link it was reached through.
func activeHome(r *env.Reader) (hermes.Home, error) {
	if r.HermesHome == "" {
		return hermes.ProcessEnv().ActiveHome()
	}
	known, _ := layoutOf(r.Home).pluginHomes() // planning reports a damaged record
	for _, home := range known {
		if disk.Same(home.Dir, r.HermesHome) {
			return home, nil
		}
	}
	return hermes.Home{Dir: r.HermesHome}, nil
}

func binaryName() string {
	if runtime.GOOS == "windows" {
		return policy.Name + ".exe"
	}
	return policy.Name
}
