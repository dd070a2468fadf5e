package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omh/generated/op"
	"omh/runtime/check"
	"omh/runtime/env"
	"omh/runtime/operation"
)

// command binds one operation: its flags and words fill its argument struct.
func (p *Program) command(spec *op.Spec) *cobra.Command {
	args := spec.Defaults()
	cmd := &cobra.Command{
		Use: lastWord(spec.Name), Aliases: spec.Aliases, Short: spec.Summary, Args: cobra.ArbitraryArgs,
		Long: strings.TrimSpace(spec.Summary + ".\n\n" + spec.Doc), Example: strings.Join(spec.Examples, "\n"),
	}
	var bound []*value
	for _, arg := range spec.Args {
		if arg.Flag == "" {
			continue
		}
		v := &value{Arg: arg, field: check.Lookup(reflect.ValueOf(args), arg.Key)}
		bound = append(bound, v)
		v.register(cmd)
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if err := takeWords(cmd, bound, words); err != nil {
			return err
		}
		r, err := p.environment(env.CLI)
		if err != nil {
			return err
		}
		out := p.printer(spec)
		if asText := check.Lookup(reflect.ValueOf(args), "as_text"); asText.IsValid() && asText.Bool() {
			if p.json {
				return errors.New("both text and JSON were asked for; use one of the two flags")
			}
			out.json = false
		}
		r.JSON, r.Emit = out.json, out.print
		result, err := spec.Invoke(p.Handlers, r, args)
		if err != nil && !errors.Is(err, env.ErrNegative) {
			return spell(err, bound)
		}
		if result != nil {
			if failed := out.print(result); failed != nil {
				return failed
			}
		}
		return err
	}
	return cmd
}

// takeWords gives the positional arguments their words, then checks that nothing required is missing.
func takeWords(cmd *cobra.Command, bound []*value, words []string) error {
	for _, v := range bound {
		var taken []string
		switch {
		case v.Position == 0 || len(words) == 0:
		case v.Position == operation.OneWord:
			taken, words = words[:1], words[1:]
		case v.Position == operation.Words:
			taken, words = []string{strings.Join(words, " ")}, nil
		default:
			taken, words = words, nil
		}
		for _, word := range taken {
			if err := v.Set(word); err != nil {
				return fmt.Errorf("%s %w", v.label(), err)
			}
		}
	}
	if len(words) > 0 {
		return usageError(cmd, "did not expect "+check.Quote(words[0]), "")
	}
	for _, v := range bound {
		if v.Required && !v.given {
			return usageError(cmd, v.label()+" is required", "")
		}
	}
	return nil
}

// spell names bad arguments as they were typed.
func spell(err error, bound []*value) error {
	bad, isArgument := errors.AsType[*operation.ArgumentError](err)
	if !isArgument {
		return err
	}
	problems, _ := errors.AsType[check.Problems](bad.Err)
	for i, problem := range problems {
		key, _, _ := strings.Cut(problem.Path, "[")
		for _, v := range bound {
			if v.Key == key {
				problems[i].Path = v.label()
			}
		}
	}
	return problems
}

func flagError(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return unknownCommand(cmd, cmd.Flags().Arg(0))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError(cmd, fmt.Sprintf("--%s %v, not %s", invalid.GetFlag().Name, invalid.Unwrap(), check.Quote(invalid.GetValue())), "")
	}
	var hint string
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		hint = check.DidYouMean("--"+unknown.GetSpecifiedName(), names)
	}
	return usageError(cmd, check.Clip(err.Error(), 200), hint)
}

// A value is one argument, bound to its field. It implements pflag.Value.
type value struct {
	operation.Arg
	field reflect.Value
	given bool
}

func (v *value) label() string {
	if v.Position != 0 {
		return "<" + v.Flag + ">"
	}
	return "--" + v.Flag
}

func (v *value) register(cmd *cobra.Command) {
	complete := cobra.FixedCompletions(v.Choices, cobra.ShellCompDirectiveNoFileComp)
	if v.IsPath {
		complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	if v.Position != 0 {
		cmd.Use += " " + v.placeholder()
		cmd.Long += "\n\n" + v.label() + ": " + v.help() + "."
		cmd.ValidArgsFunction = complete
		return
	}
	flag := cmd.Flags().VarPF(v, v.Flag, "", v.help())
	if v.field.Kind() == reflect.Bool {
		flag.NoOptDefVal = "true"
	} else {
		_ = cmd.RegisterFlagCompletionFunc(v.Flag, complete) // fails only for a flag that is not there
	}
}

func (v *value) placeholder() string {
	text := v.label()
	if v.Position != operation.OneWord {
		text += "..."
	}
	if !v.Required {
		text = "[" + text + "]"
	}
	return text
}

func (v *value) help() string {
	text := v.Help
	if len(v.Choices) > 0 {
		text += ": " + strings.Join(v.Choices, ", ")
	}
	if v.field.Kind() == reflect.Slice && v.Position == 0 {
		text += " (repeatable)"
	}
	if v.Required && v.Position == 0 {
		text += " (required)"
	}
	return text
}

func (v *value) String() string {
	if v.field.IsZero() {
		return ""
	}
	return fmt.Sprint(reflect.Indirect(v.field))
}

// Type names the flag's value in the help.
func (v *value) Type() string {
	t := v.field.Type()
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	switch {
	case v.IsPath:
		return "path"
	case len(v.Choices) > 0:
		return "choice"
	case t.Kind() == reflect.Bool:
		return "bool"
	case t.Kind() == reflect.String:
		return "text"
	}
	return "number"
}

func (v *value) Set(text string) error {
	v.given = true
	target := v.field
	if target.Kind() == reflect.Slice {
		target.Set(reflect.Append(target, reflect.Zero(target.Type().Elem())))
		target = target.Index(target.Len() - 1)
	} else if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch target.Kind() {
	case reflect.String:
		target.SetString(text)
	case reflect.Bool:
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("must be true or false")
		}
		target.SetBool(on)
	default:
		return check.SetNumber(target, text)
	}
	return nil
}
