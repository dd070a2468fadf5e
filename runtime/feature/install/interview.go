package install

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"omh/generated/op"
	"omh/generated/vocab"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// interview fills in the choices that the flags left open. It asks only a person at a
// terminal, and unless told to, only on a first setup.
func interview(w *env.Writer, args *op.SetupArgs) error {
	silent := args.Yes || args.NoInteractive
	switch l := layoutOf(w.Home); {
	case args.Interactive && silent:
		return errors.New("--interactive excludes --yes and --no-interactive; pass one")
	case args.Interactive && !w.Interactive:
		return errors.New("--interactive needs a terminal; pass your choices as flags instead")
	case silent || !w.Interactive || !args.Interactive && (args.DryRun || l.installed()):
		return nil
	case l.refuseLegacy() != nil:
		return l.refuseLegacy()
	}
	current, err := settings.Load(w.Home)
	if err != nil {
		return err
	}

	answers := bufio.NewScanner(w.Stdin)
	if !args.Core && !args.Full {
		profile, err := ask(w.Stderr, answers, "Which skills should Hermes get?", vocab.SkillProfileValues, current.SkillProfile)
		if err != nil {
			return err
		}
		args.Core, args.Full = profile == vocab.SkillProfileCore, profile == vocab.SkillProfileFull
	}
	if args.Routing == "" {
		if args.Routing, err = ask(w.Stderr, answers, "When may a workflow start?", vocab.RoutingModeValues, current.Routing); err != nil {
			return err
		}
	}
	if args.DefaultExecutor == "" && args.OperatingModel == "" && len(args.Profile) == 0 {
		args.DefaultExecutor, err = ask(w.Stderr, answers, "Who does the coding work?", vocab.ExecutorValues, current.DefaultExecutor)
	}
	return err
}

// A word is a member of a vocabulary.
type word interface {
	~string
	Meaning() string
}

// ask puts a question until the answer is an option's number or name, or empty for the default.
func ask[T word](out io.Writer, answers *bufio.Scanner, question string, options []T, standing T) (T, error) {
	fmt.Fprintln(out, question)
	for i, option := range options {
		fmt.Fprintf(out, "  %d. %-12s %s\n", i+1, option, option.Meaning())
	}
	for fmt.Fprintf(out, "Your choice [%s]: ", standing); answers.Scan(); fmt.Fprintf(out, "Type a number from 1 to %d: ", len(options)) {
		answer := T(strings.ToLower(strings.TrimSpace(answers.Text())))
		if n, err := strconv.Atoi(string(answer)); err == nil && n >= 1 && n <= len(options) {
			answer = options[n-1]
		} else if answer == "" {
			answer = standing
		}
		if slices.Contains(options, answer) {
			fmt.Fprintln(out)
			return answer, nil
		}
	}
	fmt.Fprintln(out)
	return "", errors.New("the question was not answered, so nothing was changed; pass --yes to take the defaults")
}
