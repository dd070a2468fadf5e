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
	"omh/runtime/core/bundle"
	"omh/runtime/core/settings"
	"omh/runtime/kit/env"
)

// interview asks for the choices that the flags left open.
func interview(w *env.Writer, args *op.SetupArgs) error {
	if !w.Interactive {
		return errors.New("--interactive needs a terminal; pass your choices as flags instead")
	}
	if err := refusePython(bundle.In(w.Home)); err != nil {
		return err
	}
	current, err := settings.Load(w.Home)
	if err != nil {
		return err
	}

	person := person{w.Stderr, bufio.NewScanner(w.Stdin)}
	if !args.Core && !args.Full {
		profile, err := ask(person, "Which skills should Hermes get?", vocab.SkillProfileValues, current.SkillProfile)
		if err != nil {
			return err
		}
		args.Core = profile == vocab.SkillProfileCore
		args.Full = profile == vocab.SkillProfileFull
	}
	if args.Routing == "" {
		args.Routing, err = ask(person, "When may a skill start?", vocab.RoutingModeValues, current.Routing)
		if err != nil {
			return err
		}
	}
	if args.DefaultExecutor == "" && args.OperatingModel == "" && len(args.Profile) == 0 {
		const question = "Who does the coding work?"
		args.DefaultExecutor, err = ask(person, question, vocab.ExecutorValues, current.DefaultExecutor)
	}
	return err
}

// A person reads questions and types answers.
type person struct {
	screen  io.Writer
	answers *bufio.Scanner
}

// A word is a member of a vocabulary.
type word interface {
	~string
	Meaning() string
}

// ask puts a question until the answer is an option's number or name, or empty for the default.
func ask[T word](p person, question string, options []T, current T) (T, error) {
	defer fmt.Fprintln(p.screen)
	fmt.Fprintln(p.screen, question)
	for i, option := range options {
		fmt.Fprintf(p.screen, "  %d. %-12s %s\n", i+1, option, option.Meaning())
	}
	fmt.Fprintf(p.screen, "Your choice [%s]: ", current)
	for p.answers.Scan() {
		answer := T(strings.ToLower(strings.TrimSpace(p.answers.Text())))
		if n, err := strconv.Atoi(string(answer)); err == nil && n >= 1 && n <= len(options) {
			return options[n-1], nil
		}
		if answer == "" {
			return current, nil
		}
		if slices.Contains(options, answer) {
			return answer, nil
		}
		fmt.Fprintf(p.screen, "Type a number from 1 to %d: ", len(options))
	}
	return "", errors.New("the question was not answered, so nothing was changed; " +
		"leave out --interactive to take the defaults")
}
