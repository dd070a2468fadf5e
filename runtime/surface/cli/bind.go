package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omh/generated/op"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/operation"
)

// command binds one operation: its flags and words fill its argument struct.
func (p *Program) command(spec *op.Spec) *cobra.Command {
	args := spec.Defaults()
	cmd := &cobra.Command{
		Use: lastWord(spec.Name), Aliases: spec.Aliases, Short: spec.Summary, Args: cobra.ArbitraryArgs,
		Long: strings.TrimSpace(spec.Summary + ".\n\n" + spec.Doc), Example: strings.Join(spec.Examples, "\n"),
	}
	if len(spec.FlagRules) > 0 {
		cmd.Long += "\n\n" + operation.Describe(spec.FlagRules, spec.Spelling)
	}
	bound := bind(cmd, cmd.Flags(), spec.Args, args)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if err := takeWords(cmd, bound, words); err != nil {
			return err
		}
		r, err := p.environment(env.CLI)
		if err != nil {
			return err
		}
		out := p.printer(spec)
		if asText := codec.Lookup(reflect.ValueOf(args), "as_text"); asText.IsValid() && asText.Bool() {
			if p.global.JSON {
				return errors.New("both text and JSON were asked for; use one of the two flags")
			}
			out.json = false
		}
		r.JSON, r.Emit = out.json, out.print
		result, err := spec.Invoke(p.Handlers, r, args)
		if bad, isArgument := errors.AsType[*operation.ArgumentError](err); isArgument {
			err = spell(bad.Err, bound)
			if !hasNextStep(err) {
				return usageError(cmd, err.Error(), "")
			}
			return err
		} else if err != nil && !errors.Is(err, env.ErrNegative) {
			return err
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

// bind lets the command line fill a record: its flags join a set, and its words the usage of cmd.
func bind(cmd *cobra.Command, flags *pflag.FlagSet, args []operation.Arg, into codec.Record) (bound []*value) {
	for _, arg := range args {
		if arg.Flag != "" {
			v := &value{Arg: arg, field: codec.Lookup(reflect.ValueOf(into), arg.Key)}
			v.register(cmd, flags)
			bound = append(bound, v)
		}
	}
	return bound
}

// takeWords gives the positional arguments their words, then checks that nothing required is missing.
func takeWords(cmd *cobra.Command, bound []*value, words []string) error {
	for _, v := range bound {
		var taken []string
		taken, words = v.Take(words)
		for _, word := range taken {
			if err := v.Set(word); err != nil {
				return fmt.Errorf("%s %w", v.Spelling(), err)
			}
		}
	}
	if len(words) > 0 {
		return usageError(cmd, "did not expect "+codec.Quote(words[0]), "")
	}
	for _, v := range bound {
		if v.Required && !v.given {
			return usageError(cmd, v.Spelling()+" is required", "")
		}
	}
	return nil
}

// spell names bad arguments as they were typed.
func spell(err error, bound []*value) error {
	problems, _ := errors.AsType[codec.Problems](err)
	for i, problem := range problems {
		key, _, _ := strings.Cut(problem.Path, "[")
		for _, v := range bound {
			if v.Key == key {
				problems[i].Path = v.Spelling()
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
		return usageError(cmd, fmt.Sprintf("--%s %v, not %s",
			invalid.GetFlag().Name, invalid.Unwrap(), codec.Quote(invalid.GetValue())), "")
	}
	var hint string
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		hint = codec.DidYouMean("--"+unknown.GetSpecifiedName(), names)
	}
	return usageError(cmd, codec.Clip(err.Error(), 200), hint)
}
