// Package call runs an operation for a model, a hook or a slash command: JSON in, JSON out.
// The plugin and the MCP server both go through it.
package call

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// MaxArguments leaves room for the largest message once JSON has escaped it.
const MaxArguments = 3 * policy.InputBytes

// Run calls the tool of that name, if r's surface exposes it. A negative verdict
// is a result like any other: the model reads it there.
func Run(handlers op.Handlers, r env.Reader, tool string, arguments []byte) ([]byte, error) {
	spec, err := find(tool, r.Surface)
	if err != nil {
		return nil, err
	}
	r.JSON = true
	result, err := invoke(handlers, r, spec, arguments)
	if err != nil {
		return nil, err
	}
	return codec.Encode(result)
}

func invoke(handlers op.Handlers, r env.Reader, spec *op.Spec, arguments []byte) (codec.Record, error) {
	args, err := parse(spec, arguments)
	if err != nil {
		return nil, fmt.Errorf("arguments: %w", err)
	}
	// The streams carry the protocol, so a handler must not reach them.
	r.Stdin, r.Stdout, r.Stderr = strings.NewReader(""), io.Discard, io.Discard
	result, err := spec.Invoke(handlers, r, args)
	if errors.Is(err, env.ErrNegative) {
		err = nil
	}
	return result, err
}

func find(tool string, surfaces env.Surface) (*op.Spec, error) {
	var names []string
	for _, spec := range op.All {
		if spec.Surfaces&surfaces == 0 {
			continue
		}
		if spec.Tool == tool {
			return spec, nil
		}
		names = append(names, spec.Tool)
	}
	return nil, fmt.Errorf("there is no tool %s%s", codec.Quote(tool), codec.DidYouMean(tool, names))
}

// parse is strict, except that null and "" read as "not given": that is how many models leave an argument out.
func parse(spec *op.Spec, arguments []byte) (codec.Record, error) {
	given := map[string]jsontext.Value{}
	lenient := jsontext.AllowInvalidUTF8(true)
	if len(bytes.TrimSpace(arguments)) > 0 {
		if err := json.Unmarshal(arguments, &given, lenient); err != nil {
			return nil, fmt.Errorf("expected one JSON object: %w", err)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value := given[key]
		if value.Kind() == 'n' || string(value) == `""` {
			delete(given, key)
		} else if err := checkKey(spec, key); err != nil {
			return nil, err
		}
	}
	cleaned, err := json.Marshal(given, lenient, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	args := spec.NewArgs()
	return args, codec.Parse(cleaned, args)
}

// checkKey refuses a key that a model may not give, and names those that it may.
func checkKey(spec *op.Spec, key string) error {
	var open []string
	for _, arg := range spec.Args {
		switch {
		case arg.Key == key && arg.CLIOnly:
			return fmt.Errorf("%s can only be given on the command line", key)
		case arg.Key == key:
			return nil
		case !arg.CLIOnly:
			open = append(open, arg.Key)
		}
	}
	next := "; " + spec.Tool + " takes " + cmp.Or(codec.Join(open), "none")
	return fmt.Errorf("there is no key %s%s", codec.Quote(key), cmp.Or(codec.DidYouMean(key, open), next))
}
