package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"omh/runtime/kit/operation"
	"omh/tests/bench/scenario"
)

// A class is a kind of line. One that reads the working tree or starts a program of the user's has no budget.
type class struct {
	name   string
	budget float64 // the most that a line may take, in milliseconds
}

var (
	reads    = class{"read", 100}
	trees    = class{"read of a tree", 0}
	writes   = class{"write", 100}
	setups   = class{"setup", 100}
	spawns   = class{"runs a program", 0}
	hooks    = class{"hook", 8}
	plugin   = class{"plugin tool", 100}
	mcp      = class{"MCP", 100}
	allKinds = []class{reads, trees, writes, setups, spawns, hooks, plugin, mcp}
)

const (
	megabyte = 1 << 20
	heading  = "\n## Results\n"
)

func (r *row) class() class {
	switch l := r.line; {
	case l.Verb == "mcp":
		return mcp
	case l.Verb == "hook":
		return hooks
	case l.Verb != "omh":
		return plugin
	case l.Has("setup"):
		return setups
	case l.Has("tree"):
		return trees
	case l.Has("read") || l.Op.Effect == operation.Read:
		return reads
	case l.Op.Effect == operation.Spawn:
		return spawns
	}
	return writes
}

// A figure is what the report says of one row on one home. Times are medians in milliseconds, and 0 is unknown.
type figure struct {
	class
	wall, cpu, peer float64
	peak            int64
	atLeast         bool   // the peer was stopped at the time limit
	why             string // the peer has no time
}

func (b *bench) figure(r *row, home int) figure {
	ours, theirs := r.cells[home][0], r.cells[home][1]
	f := figure{class: r.class()}
	f.wall, f.cpu, f.peak = ours.summary()
	f.peer, _, _ = theirs.summary()
	switch {
	case f.peer > 0 || b.peer == "":
	case errors.Is(theirs.err, scenario.ErrTimeLimit):
		f.peer, f.atLeast = milliseconds(b.limit), true
	case errors.Is(theirs.err, scenario.ErrUnbound):
		f.why = "not reached"
	case theirs.err != nil:
		f.why = "refused"
	default:
		f.why = "none"
	}
	return f
}

func (c cell) summary() (wall, cpu float64, peak int64) {
	var walls, cpus []float64
	var peaks []int64
	for _, cost := range c.costs {
		walls = append(walls, milliseconds(cost.Wall))
		cpus = append(cpus, milliseconds(cost.CPU))
		peaks = append(peaks, cost.Peak)
	}
	return median(walls), median(cpus), median(peaks)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// median takes the lower of two middle values, which favours the peer, as only it may have few passes.
func median[T cmp.Ordered](values []T) (middle T) {
	if len(values) > 0 {
		middle = slices.Sorted(slices.Values(values))[(len(values)-1)/2]
	}
	return middle
}

func (f figure) ratio() float64 { return f.peer / f.wall }
func (f figure) slow() bool     { return f.budget > 0 && f.wall > f.budget }

// number gives three digits or so, and nothing for an unknown value.
func number(value float64, unit string) string {
	switch {
	case value == 0:
		return ""
	case value < 1:
		return fmt.Sprintf("%.2g%s", value, unit)
	case value < 20:
		return fmt.Sprintf("%.1f%s", value, unit)
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}

func megabytes(bytes int64) string { return number(float64(bytes)/megabyte, "") }

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func tableHead(titles ...string) string {
	return "\n" + tableRow(titles...) + tableRow(slices.Repeat([]string{"---"}, len(titles))...)
}

// withPeer returns the cells of a row, and those about the peer if it was timed.
func (b *bench) withPeer(cells []string, ofPeer ...string) []string {
	if b.peer == "" {
		return cells
	}
	return append(cells, ofPeer...)
}

// report returns the summary, and then every line or only those that are over their budget.
func (b *bench) report(everyLine bool) string {
	text := fmt.Sprintf("Measured on %s/%s with %d cores%s and %s; %d passes of omh.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processor(), runtime.Version(), b.passes)
	titles := []string{"Kind", "Home", "Lines", "Median ms", "MB", "Budget ms", "Over it"}
	text += tableHead(b.withPeer(titles, "Peer ms", "Ratio")...)
	for _, kind := range allKinds {
		for home := range b.homes() {
			text += b.summary(kind, home)
		}
	}
	var lines string
	for home := range b.homes() {
		for _, r := range b.rows {
			if f := b.figure(r, home); everyLine || f.slow() {
				lines += b.line(f, r.line.Name(), homeNames[home])
			}
		}
	}
	if lines == "" {
		return text
	}
	if !everyLine {
		text += "\nThe lines that are over their budget:\n"
	}
	titles = []string{"Line", "Home", "ms", "CPU ms", "MB"}
	return text + tableHead(b.withPeer(titles, "Peer ms", "Ratio")...) + lines
}

func (b *bench) line(f figure, name, home string) string {
	bound := ""
	if f.atLeast {
		bound = "over "
	}
	cells := []string{"`" + name + "`", home, number(f.wall, ""), number(f.cpu, ""), megabytes(f.peak)}
	return tableRow(b.withPeer(cells, cmp.Or(f.why, bound+number(f.peer, "")), bound+number(f.ratio(), "x"))...)
}

// summary gives the medians over the lines of one class.
func (b *bench) summary(kind class, home int) string {
	var walls, peers, ratios []float64
	var peaks []int64
	slow := 0
	for _, r := range b.rows {
		f := b.figure(r, home)
		if f.class != kind {
			continue
		}
		walls = append(walls, f.wall)
		peaks = append(peaks, f.peak)
		if f.peer > 0 {
			peers = append(peers, f.peer)
			ratios = append(ratios, f.ratio())
		}
		if f.slow() {
			slow++
		}
	}
	if walls == nil {
		return ""
	}
	over := ""
	if kind.budget > 0 {
		over = fmt.Sprint(slow)
	}
	cells := []string{
		kind.name, homeNames[home], fmt.Sprint(len(walls)), number(median(walls), ""), megabytes(median(peaks)),
		number(kind.budget, ""), over,
	}
	return tableRow(b.withPeer(cells, number(median(peers), ""), number(median(ratios), "x"))...)
}

// processor names the CPU where Linux tells it.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return " (" + strings.TrimSpace(name) + ")"
		}
	}
	return ""
}

// fillPage replaces a page's section of results.
func fillPage(path, report string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, found := strings.Cut(string(page), heading)
	if !found {
		return fmt.Errorf("%s has no heading %q", path, strings.TrimSpace(heading))
	}
	if _, after, more := strings.Cut(rest, "\n## "); more {
		report += "\n## " + after
	}
	return os.WriteFile(path, []byte(before+heading+"\n"+report), 0o644)
}
