// Package hermes knows what the Hermes Agent reads from disk: which home it
// picks, what its config.yaml means, and which skills and plugins it finds.
// Names in parentheses are the Hermes source files that a rule mirrors.
package hermes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/store"
)

// Env is the part of a process's surroundings that Hermes looks at.
type Env struct {
	OS     string // as runtime.GOOS
	Lookup func(name string) (string, bool)
}

// ProcessEnv is the environment of this process.
func ProcessEnv() Env { return Env{OS: runtime.GOOS, Lookup: os.LookupEnv} }

func (e Env) get(name string) string {
	value, _ := e.Lookup(name)
	return strings.TrimSpace(value)
}

// UserHome is the user's own folder, or "" if the environment does not say.
func (e Env) UserHome() string {
	if e.OS == "windows" {
		return e.get("USERPROFILE")
	}
	return e.get("HOME")
}

// SafeMode reports whether Hermes would load no plugins at all.
func (e Env) SafeMode() bool {
	switch strings.ToLower(e.get("HERMES_SAFE_MODE")) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}

// A Home is one Hermes home: the root, or a profile under it.
type Home struct {
	Dir string // absolute; it need not exist
}

const (
	defaultProfile = "default" // the root home
	maxLineBytes   = 32 << 10  // of a file that holds one name or path
)

// ActiveHome returns the home that `hermes` would use if started now
// (hermes_constants.py, hermes_cli/main.py).
func (e Env) ActiveHome() (Home, error) {
	dir := e.get("HERMES_HOME")
	if dir == "" {
		dir = e.platformHome()
	}
	if dir == "" {
		return Home{}, errors.New("neither HERMES_HOME nor a home folder is set; set HERMES_HOME")
	}
	dir, err := filepath.Abs(dir)
	home := Home{dir}
	if err != nil || home.Profile() != defaultProfile {
		return home, err
	}

	root := e.root(home)
	marker := filepath.Join(root.Dir, "active_profile")
	content, _ := disk.Head(marker, maxLineBytes) // Hermes passes over a marker that it cannot read
	name := strings.ToLower(strings.TrimSpace(string(content)))
	if name == "" || name == defaultProfile {
		return home, nil
	}
	profile := Home{filepath.Join(root.Dir, "profiles", name)}
	if !isSlug(name) || !disk.IsDir(profile.Dir) {
		return Home{}, fmt.Errorf("%s names a Hermes profile that does not exist; choose one with `hermes profile use`",
			marker)
	}
	return profile, nil
}

func (e Env) platformHome() string {
	switch user, local := e.UserHome(), e.get("LOCALAPPDATA"); {
	case e.OS == "windows" && local != "":
		return filepath.Join(local, "hermes")
	case user == "":
		return ""
	case e.OS == "windows":
		return filepath.Join(user, "AppData", "Local", "hermes")
	default:
		return filepath.Join(user, ".hermes")
	}
}

// root returns the home that holds h's profiles and the active_profile marker.
func (e Env) root(h Home) Home {
	native := e.platformHome()
	if native != "" && native != h.Dir && disk.Within(h.Dir, native) && !disk.Same(h.Dir, native) {
		return Home{native}
	}
	if h.Profile() != defaultProfile {
		return Home{filepath.Dir(filepath.Dir(h.Dir))}
	}
	return h
}

// Profiles returns every home of the installation that h belongs to, the root first.
func (e Env) Profiles(h Home) []Home {
	root := e.root(h)
	homes := []Home{root}
	entries, _ := os.ReadDir(filepath.Join(root.Dir, "profiles"))
	for _, entry := range entries {
		dir := filepath.Join(root.Dir, "profiles", entry.Name())
		if isSlug(entry.Name()) && entry.Name() != defaultProfile && disk.IsDir(dir) {
			homes = append(homes, Home{dir})
		}
	}
	return homes
}

// Managed reports whether a package manager such as Nix owns h's config, which
// must then not be edited (hermes_cli/config.py).
func (e Env) Managed(h Home) bool {
	return disk.Exists(filepath.Join(h.Dir, ".managed")) || e.get("HERMES_MANAGED") != ""
}

// Profile is the name that `hermes -p` knows the home by.
func (h Home) Profile() string {
	if filepath.Base(filepath.Dir(h.Dir)) == "profiles" {
		return filepath.Base(h.Dir)
	}
	return defaultProfile
}

// ConfigPath is the home's config.yaml.
func (h Home) ConfigPath() string { return filepath.Join(h.Dir, "config.yaml") }

// SkillsDir is the home's own skill root.
func (h Home) SkillsDir() string { return filepath.Join(h.Dir, "skills") }

// PluginsDir holds a folder for each plugin.
func (h Home) PluginsDir() string { return filepath.Join(h.Dir, "plugins") }

// OMHPluginDir is the folder of omh's plugin.
func (h Home) OMHPluginDir() string { return filepath.Join(h.PluginsDir(), policy.Name) }

// OMHHome returns the omh home that the plugin in h runs from, or "".
func (h Home) OMHHome() string {
	path, _ := disk.Head(filepath.Join(h.OMHPluginDir(), policy.HomeFile), maxLineBytes)
	return strings.TrimRight(string(path), "\r\n")
}

// LockConfig takes the lock that Hermes holds while it writes plugin settings.
// Its other writers take none, so still compare the file before replacing it.
func (h Home) LockConfig() (unlock func(), err error) {
	return store.LockAndKeep(h.ConfigPath()) // .config.yaml.lock
}

// isSlug reports whether a name has the form that Hermes asks of a profile's.
func isSlug(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	return name != "" && len(name) <= 64 &&
		strings.Contains(alphanumeric, name[:1]) && strings.Trim(name, alphanumeric+"_-") == ""
}
