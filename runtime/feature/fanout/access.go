package fanout

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/match"
	"omh/runtime/kit/proc"
)

// environment returns the variables that an executor gets, or a check for nil. Names match
// in any case: Windows has no case, and proxies are set in both.
func environment(executor *record.HeadlessExecutor, extra []string) []string {
	allowed := slices.Concat(extra, policy.UnitVariables)
	if executor != nil {
		allowed = append(allowed, executor.Variables...)
	}
	for i, pattern := range allowed {
		allowed[i] = strings.ToUpper(pattern)
	}
	return slices.DeleteFunc(proc.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return !match.AnyWildcard(allowed, name)
	})
}

// sharedPlaces returns where an executor, or a check for nil, may write outside its own folders.
// A place that would open the repository or the fanout's folder is left out.
func (d *dispatch) sharedPlaces(executor *record.HeadlessExecutor) (places []string) {
	for _, row := range policy.WritablePlaces {
		path := firstSet(row.Paths)
		if path == "" || !mayWrite(executor, &row) || d.isProtected(path) {
			continue
		}
		if !disk.Exists(path) && row.Program != "" && installed(row.Program) {
			_ = os.MkdirAll(path, 0o700) // Without it, the program says what it lacks.
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			places = append(places, resolved)
		}
	}
	return places
}

func mayWrite(executor *record.HeadlessExecutor, row *record.WritablePlace) bool {
	if row.Backend != "" && row.Backend != backendOf(executor) {
		return false
	}
	return row.Executor == "" || executor != nil && executor.Executor == row.Executor
}

func (d *dispatch) isProtected(path string) bool {
	return slices.ContainsFunc([]string{d.repo.Root, d.repo.CommonDir, d.dir}, func(dir string) bool {
		return disk.Within(dir, path) || disk.Within(path, dir)
	})
}

// firstSet returns the first path that is absolute, or that starts with a variable which names an absolute path.
func firstSet(paths []string) string {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			return path
		}
		name, rest, _ := strings.Cut(strings.TrimPrefix(path, "$"), "/")
		value := os.Getenv(name)
		if name == "CACHE" {
			value, _ = os.UserCacheDir()
		}
		if first := filepath.SplitList(value); len(first) > 0 && filepath.IsAbs(first[0]) {
			return filepath.Join(first[0], rest)
		}
	}
	return ""
}

// ports gives each unit a TCP port of its own, so that the servers of units that run side by side do not clash.
type ports struct {
	sync.Mutex
	byUnit map[string]string
}

// of returns a port that was free when the unit first asked, or "" if the system gives none.
func (p *ports) of(unit string) string {
	p.Lock()
	defer p.Unlock()
	if p.byUnit == nil {
		p.byUnit = map[string]string{}
	}
	for p.byUnit[unit] == "" {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return ""
		}
		defer func() { _ = listener.Close() }() // While it is open, the next try gets another port.
		if _, port, _ := net.SplitHostPort(listener.Addr().String()); !p.isGiven(port) {
			p.byUnit[unit] = port
		}
	}
	return p.byUnit[unit]
}

func (p *ports) isGiven(port string) bool {
	for _, given := range p.byUnit {
		if given == port {
			return true
		}
	}
	return false
}
