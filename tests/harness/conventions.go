package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/runtime/kit/codec"
)

// conventions holds every run of omh in every test to the command line's promises: a
// refusal prints only its cause, and JSON output is a valid record of the declared type.
func conventions(args []string, r Result) error {
	switch {
	case r.Code == 2 && r.Stdout != "":
		return errors.New("a refusal wrote to stdout")
	case r.Code == 2 && !strings.HasPrefix(r.Stderr, "omh: ") && !strings.Contains(r.Stderr, "\nomh: "):
		return fmt.Errorf("exit 2 without a cause:\n%s", r.Stderr)
	case !strings.HasPrefix(r.Stdout, "{"):
		return nil
	}
	spec := OperationOf(args)
	if spec == nil || spec.NewResult == nil ||
		spec.View != nil && spec.View.Text != "" && !slices.Contains(args, "--json") {
		return nil
	}
	if err := codec.Decode([]byte(r.Stdout), spec.NewResult()); err != nil {
		return fmt.Errorf("the result breaks its schema: %w", err)
	}
	return nil
}

// OperationOf returns the operation whose path comes first in args, or the tool that they call.
func OperationOf(args []string) (found *op.Spec) {
	for i := range args {
		for _, spec := range op.All {
			path := strings.Fields(spec.Name)
			if args[i] == "call" && i+1 < len(args) && args[i+1] == spec.Tool {
				return spec
			}
			if slices.Equal(args[i:min(len(args), i+len(path))], path) &&
				(found == nil || len(spec.Name) > len(found.Name)) {
				found = spec
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}
