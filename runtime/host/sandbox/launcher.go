package sandbox

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
)

// LauncherWord is the first argument of an omh that runs as the launcher.
const LauncherWord = "__launch"

// launchFailed is the status with which a shell, too, says that a program did not start.
const launchFailed = 127

// Main is the launcher. It is given the arguments after [LauncherWord].
func Main(args []string) int {
	var l Launch
	flags := flag.NewFlagSet(LauncherWord, flag.ContinueOnError)
	flags.BoolVar(&l.Held, "held", false, "wait for one byte on standard input")
	flags.Func("write", "a place that stays writable", func(path string) error {
		l.Writable = append(l.Writable, path)
		return nil
	})
	flags.Func("unset", "a variable to take out of the environment", os.Unsetenv)
	probing := flags.Bool("probe", false, "write to two files, and print why the second refused")

	status, err := 0, flags.Parse(args)
	switch {
	case err != nil:
	case *probing && flags.NArg() == 2:
		err = tryWrites(flags.Arg(0), flags.Arg(1))
	case flags.NArg() == 0:
		err = errors.New("no program was named")
	default:
		status, err = l.run(flags.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "omh:", err)
		return launchFailed
	}
	return status
}

func (l Launch) run(argv []string) (status int, err error) {
	if l.Held {
		if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
			return 0, fmt.Errorf("%s was never released: %w", argv[0], err)
		}
	}
	if len(l.Writable) > 0 {
		if err := restrict(l.Writable); err != nil {
			return 0, fmt.Errorf("cannot confine %s: %w", argv[0], err)
		}
	}
	return become(argv)
}

// tryWrites also truncates, which Landlock limits only since Linux 6.2.
func tryWrites(inside, outside string) error {
	if err := os.WriteFile(inside, nil, 0o600); err != nil {
		return err
	}
	_ = os.Truncate(outside, 0) // The caller looks at the file.
	if refused, ok := errors.AsType[*fs.PathError](os.WriteFile(outside, []byte("written"), 0o600)); ok {
		_, err := fmt.Fprintln(os.Stdout, refused.Err)
		return err
	}
	return nil
}
