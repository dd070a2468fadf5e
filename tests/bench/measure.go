package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"omh/tests/bench/scenario"
)

// The homes, and the programs, in the order of a row's cells.
var (
	homeNames    = [2]string{"new", "large"}
	programNames = [2]string{"omh", "peer"}
)

// quickSection is how long the peer may have spent on a section and still repeat it. Its plugin and
// MCP tools run in a process that stays up, so a single pass would time only their cold start.
const quickSection = 3 * time.Second

// A cell holds one line's passes, by one program on one home.
type cell struct {
	costs []scenario.Cost
	err   error // of the latest pass that gave no cost
}

type row struct {
	line  *scenario.Line
	cells [2][2]cell // by home, then by program
}

type bench struct {
	options
	sections []*scenario.Section // those that hold a row
	history  *scenario.Section
	rows     []*row
}

func newBench(o options) *bench {
	b := &bench{options: o}
	var all []*scenario.Section
	all, b.history = scenario.Sections()
	for _, section := range all {
		before := len(b.rows)
		for _, line := range section.Lines {
			if line.Timed() && !line.Has("theirs") && o.filter.MatchString(line.Name()) {
				b.rows = append(b.rows, &row{line: line})
			}
		}
		if len(b.rows) > before {
			b.sections = append(b.sections, section)
		}
	}
	return b
}

func (b *bench) homes() int {
	if b.large {
		return 2
	}
	return 1
}

// rowOf goes by name, because the peer may have a line of its own for a row.
func (b *bench) rowOf(line *scenario.Line) *row {
	for _, r := range b.rows {
		if line.Timed() && r.line.Name() == line.Name() {
			return r
		}
	}
	return nil
}

// timeHome lets the programs take turns at each section, so that they meet the machine in the same state.
func (b *bench) timeHome(root string, home int, programs []scenario.Program) error {
	var worlds []*scenario.World
	for i, program := range programs {
		fmt.Fprintf(os.Stderr, "preparing the %s home of %s\n", homeNames[home], programNames[i])
		w, err := b.prepare(filepath.Join(root, homeNames[home]+"-"+programNames[i]), program, home == 1)
		if err != nil {
			return err
		}
		defer w.Close()
		worlds = append(worlds, w)
	}
	for _, section := range b.sections {
		fmt.Fprintf(os.Stderr, "%s home: %s\n", homeNames[home], section.Name)
		for i, w := range worlds {
			_ = exec.Command("sync").Run() // or one program's syncs would wait for the other's writes
			start := time.Now()
			for pass := 0; b.repeats(w, pass, time.Since(start)); pass++ {
				if err := b.timePass(w, section, pass, func(r *row) *cell { return &r.cells[home][i] }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *bench) repeats(w *scenario.World, pass int, spent time.Duration) bool {
	if w.Peer {
		return pass < b.peerPasses || pass < b.passes && spent < quickSection
	}
	return pass < b.passes
}

func (b *bench) prepare(root string, program scenario.Program, large bool) (*scenario.World, error) {
	w, err := scenario.NewWorld(root, program)
	if err != nil {
		return nil, err
	}
	lines := []*scenario.Line{{Verb: "omh", Rest: "setup --yes"}}
	if large {
		lines = append(lines, b.history.Lines...)
	}
	defer func(limit time.Duration) { w.Limit = limit }(w.Limit)
	w.Limit = time.Minute
	for _, line := range lines {
		if _, err := w.Play(line); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// timePass plays a section once. A failure of omh ends the run; one of the peer is reported in its cell.
func (b *bench) timePass(w *scenario.World, section *scenario.Section, pass int, cellOf func(*row) *cell) error {
	w.Begin(fmt.Sprint(pass))
	lines := section.Lines
	for w.Peer && b.rowOf(lines[len(lines)-1]) == nil {
		lines = lines[:len(lines)-1]
	}
	for _, line := range slices.DeleteFunc(slices.Clone(lines), func(l *scenario.Line) bool { return !w.Plays(l) }) {
		result, err := w.Play(line)
		if err != nil && !w.Peer {
			return err
		} else if err != nil {
			fmt.Fprintln(os.Stderr, "  the peer:", err)
		}
		r := b.rowOf(line)
		if r == nil {
			continue
		}
		// Exit 1 is a verdict, and the work of reaching it was done.
		if c := cellOf(r); err == nil || result.Code == 1 && result.Stdout != "" {
			c.costs = append(c.costs, result.Cost)
		} else {
			c.err = err
		}
		if b.save != "" && pass == 0 {
			path := filepath.Join(w.Root, "output", line.Name()+".json")
			err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(result.Stdout), 0o600))
			if err != nil {
				return err
			}
		}
	}
	return nil
}
