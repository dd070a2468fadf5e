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

// A class is a kind of line. Only whole processes that start no program of the user's have a target.
type class struct {
	name   string
	target float64 // how many times faster than the peer
}

var (
	reads    = class{"read", 100}
	trees    = class{"read of a tree", 50}
	writes   = class{"write", 50}
	setups   = class{"setup", 20}
	spawns   = class{"runs a program", 0}
	plugin   = class{"plugin", 0}
	mcp      = class{"MCP", 0}
	allKinds = []class{reads, trees, writes, setups, spawns, plugin, mcp}
)

const (
	megabyte     = 1 << 20
	memoryTarget = 20 * megabyte
	heading      = "\n## Results\n"
)

func (r *row) class() class {
	switch l := r.line; {
	case l.Verb == "mcp":
		return mcp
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
	peak, peerPeak  int64
	atLeast         bool   // the peer was stopped at the time limit
	why             string // the peer has no time
}

func (b *bench) figure(r *row, home int) figure {
	ours, theirs := r.cells[home][0], r.cells[home][1]
	f := figure{class: r.class()}
	f.wall, f.cpu, f.peak = ours.summary()
	f.peer, _, f.peerPeak = theirs.summary()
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
		walls, cpus, peaks = append(walls, milliseconds(cost.Wall)), append(cpus, milliseconds(cost.CPU)), append(peaks,
			cost.Peak)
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
func (f figure) judged() bool   { return f.target > 0 && f.peer > 0 }
func (f figure) slow() bool     { return f.judged() && f.ratio() < f.target }
func (f figure) heavy() bool    { return f.class != setups && f.peak > memoryTarget }

func (f figure) verdict() string {
	var misses []string
	if f.slow() && f.atLeast {
		misses = append(misses, "speed unknown")
	} else if f.slow() {
		misses = append(misses, fmt.Sprintf("under %.0fx", f.target))
	}
	if f.heavy() {
		misses = append(misses, "over 20 MB")
	}
	if misses == nil && f.judged() {
		return "met"
	}
	return strings.Join(misses, ", ")
}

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

// report returns the summary, and then every line or only those that miss a target.
func (b *bench) report(everyLine bool) string {
	text := fmt.Sprintf("Measured on %s/%s with %d cores%s and %s; %d passes of omh.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processor(), runtime.Version(), b.passes)
	text += tableHead("Kind", "Home", "Lines", "omh ms", "Peer ms", "Ratio", "Lowest", "Target met", "omh MB",
		"Peer MB")
	for _, kind := range allKinds {
		for home := range b.homes() {
			text += b.summary(kind, home)
		}
	}
	var lines string
	for home := range b.homes() {
		for _, r := range b.rows {
			if f := b.figure(r, home); everyLine || f.slow() || f.heavy() {
				lines += f.line(r.line.Name(), homeNames[home])
			}
		}
	}
	if lines == "" {
		return text
	}
	if !everyLine {
		text += "\nThe lines that miss a target:\n"
	}
	return text + tableHead("Line", "Home", "omh ms", "CPU ms", "MB", "Peer ms", "Ratio", "Target") + lines
}

func (f figure) line(name, home string) string {
	bound := ""
	if f.atLeast {
		bound = "over "
	}
	return tableRow("`"+name+"`", home, number(f.wall, ""), number(f.cpu, ""), megabytes(f.peak),
		cmp.Or(f.why, bound+number(f.peer, "")), bound+number(f.ratio(), "x"), f.verdict())
}

// summary gives the medians over the lines of one class.
func (b *bench) summary(kind class, home int) string {
	var walls, peers, ratios []float64
	var peaks, peerPeaks []int64
	met := 0
	for _, r := range b.rows {
		f := b.figure(r, home)
		if f.class != kind {
			continue
		}
		walls, peaks = append(walls, f.wall), append(peaks, f.peak)
		if f.peer > 0 {
			peers, ratios = append(peers, f.peer), append(ratios, f.ratio())
		}
		if f.peerPeak > 0 {
			peerPeaks = append(peerPeaks, f.peerPeak)
		}
		if f.judged() && !f.slow() {
			met++
		}
	}
	if walls == nil {
		return ""
	}
	var lowest, verdict string
	if ratios != nil {
		lowest = number(slices.Min(ratios), "x")
	}
	if ratios != nil && kind.target > 0 {
		verdict = fmt.Sprintf("%.0fx: %d of %d", kind.target, met, len(ratios))
	}
	return tableRow(kind.name, homeNames[home], fmt.Sprint(len(walls)), number(median(walls), ""),
		number(median(peers), ""),
		number(median(ratios), "x"), lowest, verdict, megabytes(median(peaks)), megabytes(median(peerPeaks)))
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
