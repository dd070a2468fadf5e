package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omh/runtime/kit/codec"
	"omh/runtime/kit/operation"
)

// A value is one argument, bound to its field. It implements pflag.Value.
type value struct {
	operation.Arg
	field reflect.Value
	given bool
}

func (v *value) register(cmd *cobra.Command, flags *pflag.FlagSet) {
	complete := cobra.FixedCompletions(v.Choices, cobra.ShellCompDirectiveNoFileComp)
	if v.IsPath {
		complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	if v.Position != 0 {
		cmd.Use += " " + v.placeholder()
		cmd.Long += "\n\n" + v.Spelling() + ": " + v.help() + "."
		cmd.ValidArgsFunction = complete
		return
	}
	flag := flags.VarPF(v, v.Flag, "", v.help())
	if v.field.Kind() == reflect.Bool {
		flag.NoOptDefVal = "true"
	} else {
		_ = cmd.RegisterFlagCompletionFunc(v.Flag, complete) // fails only for a flag that is not there
	}
}

func (v *value) placeholder() string {
	text := v.Spelling()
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
		return codec.SetNumber(target, text)
	}
	return nil
}
