package load

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"omh/gen/ir"
	"omh/runtime/kit/codec"
)

var (
	undefined   = regexp.MustCompile(`^(?:reference "(.+)" not found|undefined field: "?([^"]+)"?)$`)
	conflicting = regexp.MustCompile(`^conflicting values ("[^"]*") and ("[^"]*")$`)
)

// cueError reports each of CUE's errors at the author's line rather than the
// meta-schema's, and rewords the common ones so that they name the fix.
func (l *loader) cueError(err error, fallback ir.Pos) {
	all := cueerrors.Errors(err)
	for i, e := range all {
		samePath := func(other cueerrors.Error) bool { return slices.Equal(other.Path(), e.Path()) }
		if slices.IndexFunc(all, samePath) < i && len(e.Path()) > 0 {
			continue // CUE gives an error for each branch of a union
		}
		group := slices.DeleteFunc(slices.Clone(all), func(other cueerrors.Error) bool { return !samePath(other) })
		if len(e.Path()) == 0 {
			group = all[i : i+1]
		}
		l.errs.Add(authorsPosition(group, fallback), "%s", l.explain(group))
	}
}

func authorsPosition(group []cueerrors.Error, fallback ir.Pos) ir.Pos {
	for _, e := range group {
		for _, p := range cueerrors.Positions(e) {
			if p.IsValid() && !strings.HasPrefix(p.Filename(), metaDir) {
				return position(p)
			}
		}
	}
	return fallback
}

func message(e cueerrors.Error) string {
	format, args := e.Msg()
	return fmt.Sprintf(format, args...)
}

// explain words the errors that CUE gave for one path.
func (l *loader) explain(group []cueerrors.Error) string {
	last := group[len(group)-1]
	text, path := message(last), last.Path()
	if len(path) == 0 {
		return text
	}
	key := path[len(path)-1]
	switch missing := undefined.FindStringSubmatch(text); {
	case missing != nil:
		name := missing[1] + missing[2]
		return fmt.Sprintf("there is no %s%s",
			name, cmp.Or(codec.DidYouMean(name, l.knownNames()), "; declare it, or correct the name"))
	case text == "field not allowed":
		allowed := keys(l.root.LookupPath(cue.ParsePath(strings.Join(path[:len(path)-1], "."))))
		allowed = slices.DeleteFunc(allowed, func(name string) bool { return name == key })
		return fmt.Sprintf("%s is not allowed here%s", key, cmp.Or(codec.DidYouMean(key, allowed), "; remove it"))
	case text == "field is required but not present":
		return fmt.Sprintf("%s has no %s; add it", strings.Join(path[:len(path)-1], "."), key)
	}
	var choices []string
	var given string
	for _, e := range group {
		if values := conflicting.FindStringSubmatch(message(e)); values != nil && len(group) > 1 {
			choices, given = append(choices, values[1]), values[2]
		}
	}
	if len(choices) > 1 {
		return fmt.Sprintf("%s cannot be %s; use one of %s", key, given, strings.Join(choices, ", "))
	}
	return codec.Clip(codec.OneLine(cueerrors.String(last)), 240)
}

// keys lists the fields that a struct has or may have.
func keys(v cue.Value) (names []string) {
	for fields, err := v.Fields(cue.Optional(true)); err == nil && fields.Next(); {
		names = append(names, fields.Selector().Unquoted())
	}
	return names
}

// knownNames lists what a reference could have meant.
func (l *loader) knownNames() []string {
	names := slices.Clone(l.topLevel)
	for _, section := range []string{"skills", "vocab", "limits"} {
		names = append(names, keys(field(l.root, section))...)
	}
	return names
}
