package fanout

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
)

// A requirement is a package that a project asks for.
type requirement struct {
	// versions is a range such as ^2.1.0 or >=3,<4.
	name, versions string
	// argument names both to an installer.
	argument string
	isPython bool
}

// nodeRequirements reads a package.json. A file that cannot be read asks for nothing, and is the checks' to report.
func nodeRequirements(data []byte) (all []requirement) {
	var manifest struct {
		Needed      map[string]string `json:"dependencies"`
		Development map[string]string `json:"devDependencies"`
	}
	_ = json.Unmarshal(data, &manifest)
	for _, group := range []map[string]string{manifest.Needed, manifest.Development} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			versions := group[name]
			// A workspace member is the project's own code, and an installer would read a - as an option.
			if !strings.HasPrefix(versions, "workspace:") && !strings.HasPrefix(name, "-") {
				all = append(all, requirement{name: name, versions: versions, argument: name + "@" + versions})
			}
		}
	}
	return all
}

// lockedVersions reads a package-lock.json, and returns the exact version of each of some requirements.
func lockedVersions(data []byte, wanted []requirement) (all []requirement) {
	var lock struct {
		Packages map[string]struct {
			Version string `json:"version"`
		} `json:"packages"`
	}
	_ = json.Unmarshal(data, &lock)
	for _, r := range wanted {
		// An executor without a network leaves the lock file behind the list.
		if version := lock.Packages["node_modules/"+r.name].Version; version != "" && r.allows(version) {
			all = append(all, requirement{name: r.name, versions: version, argument: r.name + "@" + version})
		}
	}
	return all
}

// pyprojectLines returns the requirements of a pyproject.toml as a requirements.txt would have them.
func pyprojectLines(data []byte) (lines []string) {
	type poetryGroup struct{ Dependencies map[string]any }
	var file struct {
		Project struct {
			Dependencies []any
			Optional     map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
		Tool   struct {
			Poetry struct {
				Dependencies map[string]any
				Group        map[string]poetryGroup
			}
		}
	}
	_ = toml.Unmarshal(data, &file)
	entries := file.Project.Dependencies
	for _, groups := range []map[string][]any{file.Project.Optional, file.Groups} {
		for _, group := range groups {
			entries = append(entries, group...)
		}
	}
	for _, entry := range entries {
		if line, ok := entry.(string); ok { // A table includes another group.
			lines = append(lines, line)
		}
	}
	lines = slices.AppendSeq(lines, maps.Keys(file.Tool.Poetry.Dependencies))
	for _, group := range file.Tool.Poetry.Group {
		lines = slices.AppendSeq(lines, maps.Keys(group.Dependencies))
	}
	slices.Sort(lines)
	return lines
}

// pythonRequirements reads lines such as `requests[socks]>=2.31`. It leaves out options, addresses,
// and what is needed only on some systems.
func pythonRequirements(lines []string) (all []requirement) {
	form := regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^]]*\])?\s*\(?([<>=!~][^;)]*)?\)?$`)
	for _, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		line = strings.Trim(line, " \t\r\\")
		if parts := form.FindStringSubmatch(line); parts != nil {
			all = append(all, requirement{name: parts[1], versions: parts[2], argument: line, isPython: true})
		}
	}
	return all
}

// allows reports whether a version is one that the requirement asks for.
func (r requirement) allows(version string) bool {
	return inRange(version, r.versions, r.isPython)
}
