package hermes

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"omh/runtime/kit/disk"
)

// A Program is an installed Hermes. It is read from files, because `hermes --version` also asks the network.
type Program struct {
	Path    string // the command or its source folder; empty if Hermes was not found
	Version string // empty if its files do not say
}

// FindProgram looks on PATH, and then where Hermes' installer puts it (scripts/install.sh).
// A menu bar's PATH seldom holds it.
func (e Env) FindProgram(h Home) Program {
	command, err := exec.LookPath("hermes")
	if err == nil {
		for _, source := range sourceFolders(command) {
			if version := versionIn(source); version != "" {
				return Program{Path: command, Version: version}
			}
		}
	}
	for _, source := range []string{filepath.Join(e.root(h).Dir, "hermes-agent"), "/usr/local/lib/hermes-agent"} {
		if version := versionIn(source); version != "" {
			return Program{Path: source, Version: version}
		}
	}
	return Program{Path: command}
}

// sourceFolders lists the places where the code behind a hermes command may be.
func sourceFolders(command string) []string {
	// The installer's command is a shell script that ends in: exec "<the real one>" "$@"
	script, _ := disk.Head(command, maxLineBytes)
	if _, rest, found := strings.Cut(string(script), "\nexec \""); found {
		command, _, _ = strings.Cut(rest, `"`)
	}
	bin := filepath.Dir(disk.Resolve(command))
	environment := filepath.Dir(bin)
	folders := []string{bin, filepath.Dir(environment), filepath.Join(environment, "Lib", "site-packages")}
	packages, _ := fs.Glob(os.DirFS(environment), "lib/python*/site-packages") // the pattern is well formed
	for _, name := range packages {
		folders = append(folders, filepath.Join(environment, name))
	}
	return folders
}

func versionIn(source string) string {
	code, _ := disk.Head(filepath.Join(source, "hermes_cli", "__init__.py"), maxLineBytes)
	for line := range strings.Lines(string(code)) {
		if value, found := strings.CutPrefix(line, "__version__ = "); found {
			version := strings.Trim(value, "\"' \r\n")
			if strings.IndexAny(version, "0123456789") == 0 { // and not an expression
				return version
			}
		}
	}
	return ""
}
