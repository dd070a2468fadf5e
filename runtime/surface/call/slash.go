package call

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"omh/generated/op"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/operation"
	"omh/runtime/kit/view"
)

// Slash runs the slash command of that name. It takes {"words": ...}, which is what the
// person typed after the name, and returns {"text": ...}, which is the reply.
func Slash(handlers op.Handlers, r env.Reader, name string, arguments []byte) ([]byte, error) {
	var typed struct {
		Words string `json:"words"`
	}
	if err := json.Unmarshal(arguments, &typed); err != nil {
		return nil, fmt.Errorf("arguments: %w", err)
	}
	spec, words := findSlash(append([]string{"slash", name}, strings.Fields(typed.Words)...))
	if spec == nil {
		return nil, fmt.Errorf("there is no slash command %s", codec.Quote(name))
	}
	mistyped := isMistyped(spec, words)
	given := map[string]any{}
	for _, arg := range spec.Args {
		var values []string
		if values, words = arg.Take(words); len(values) == 0 {
			continue
		}
		given[arg.Key] = values[0]
		if arg.Position == operation.Rest {
			given[arg.Key] = values
		}
	}
	isMissing := func(a operation.Arg) bool { return a.Required && given[a.Key] == nil }
	if mistyped || len(words) > 0 || slices.ContainsFunc(spec.Args, isMissing) {
		return nil, fmt.Errorf("that is not a form of /%s; type %s", name, strings.Join(forms(name), ", or "))
	}
	arguments, err := json.Marshal(given)
	if err != nil {
		return nil, err
	}
	result, err := invoke(handlers, r, spec, arguments)
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]string{"text": strings.TrimSpace(view.Of(result, spec.View).Render(view.Screen{}))})
}

// findSlash returns the command with the longest path that the words start with, and the words left over.
func findSlash(words []string) (found *op.Spec, rest []string) {
	for _, spec := range op.All {
		path := strings.Fields(spec.Name)
		matches := spec.Surfaces == env.Slash && len(path) <= len(words) &&
			slices.EqualFunc(path, words[:len(path)], strings.EqualFold)
		if matches && (found == nil || len(spec.Name) > len(found.Name)) {
			found, rest = spec, words[len(path):]
		}
	}
	return found, rest
}

// isMistyped reports whether the words after a command are nearly a command below it with its one value.
func isMistyped(parent *op.Spec, words []string) bool {
	var below []string
	for _, spec := range op.All {
		if name, is := strings.CutPrefix(spec.Name, parent.Name+" "); is {
			below = append(below, name)
		}
	}
	return len(words) == 2 && codec.DidYouMean(words[0], below) != ""
}

// forms spells every way of typing a command.
func forms(name string) (all []string) {
	for _, spec := range op.All {
		if !strings.HasPrefix(spec.Name+" ", "slash "+name+" ") {
			continue
		}
		form := "/" + strings.TrimPrefix(spec.Name, "slash ")
		for _, arg := range spec.Args {
			if arg.Position != 0 {
				form += " <" + arg.Key + ">"
			}
		}
		all = append(all, "`"+form+"`")
	}
	slices.Sort(all)
	return all
}
