// Bench times every line of the scenario, on a new home and on a large one, and prints Markdown.
// Given the Python oh-my-hermes, it times that too. docs/performance.md explains the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"omh/tests/bench/scenario"
	"omh/tests/harness"
)

type options struct {
	peer, page, save   string
	filter             *regexp.Regexp
	passes, peerPasses int
	limit              time.Duration
	large              bool
}

func main() {
	o := options{filter: regexp.MustCompile("")}
	flag.StringVar(&o.peer, "peer", "", "the `path` of the Python oh-my-hermes' omh")
	flag.Func("run", "time only the lines whose name matches this `regexp`", func(pattern string) (err error) {
		o.filter, err = regexp.Compile(pattern)
		return err
	})
	flag.IntVar(&o.passes, "passes", 5, "how often omh runs each line")
	flag.IntVar(&o.peerPasses, "peer-passes",
		1, "how often the peer runs each line; it repeats quick sections as often as omh")
	flag.DurationVar(&o.limit, "limit", 6*time.Second, "when to give up on a line of the peer")
	flag.BoolVar(&o.large, "large", true, "also time a home with a long history")
	flag.StringVar(&o.page, "page", "", "put the results into this Markdown `file`, after its heading \"Results\"")
	flag.StringVar(&o.save, "save", "", "keep each line's output, and the homes, in this new `folder`")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if o.passes < 1 || o.peerPasses < 1 {
		return errors.New("-passes and -peer-passes must be at least 1")
	}
	b := newBench(o)
	if len(b.rows) == 0 {
		return fmt.Errorf("no line's name matches %q; names are those of the commands, such as \"goal status\"",
			o.filter)
	}
	root, err := workFolder(o.save)
	if err != nil {
		return err
	}
	if o.save == "" {
		defer os.RemoveAll(root) //nolint:errcheck // It is a temporary folder.
	}
	programs, err := programs(o, root)
	if err != nil {
		return err
	}
	for home := range b.homes() {
		if err := b.timeHome(root, home, programs); err != nil {
			return err
		}
	}
	fmt.Print(b.report(true))
	if o.page != "" {
		return fillPage(o.page, b.report(false))
	}
	return nil
}

func workFolder(kept string) (string, error) {
	if kept == "" {
		return os.MkdirTemp("", "omh-bench-")
	}
	path, err := filepath.Abs(kept)
	return path, errors.Join(err, os.Mkdir(path, 0o700))
}

// programs returns omh, built from the working tree, and then the peer if there is one.
func programs(o options, root string) ([]scenario.Program, error) {
	omh, err := harness.Build()
	if err != nil {
		return nil, err
	}
	meter := filepath.Join(root, "meter")
	if output, err := exec.Command("go", "build", "-o", meter, "omh/tests/bench/meter").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the meter: %w\n%s", err, output)
	}
	programs := []scenario.Program{{Path: omh, Meter: meter}}
	if o.peer == "" {
		return programs, nil
	}
	peer := scenario.Program{Peer: true, Meter: meter, Limit: o.limit}
	if peer.Path, err = filepath.EvalSymlinks(o.peer); err == nil {
		peer.Path, err = filepath.Abs(peer.Path)
	}
	// Its plugin imports its package, so it needs the interpreter of its own virtual environment.
	peer.Python, _ = exec.LookPath(filepath.Join(filepath.Dir(peer.Path), "python3"))
	return append(programs, peer), err
}
