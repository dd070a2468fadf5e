package operation

import (
	"reflect"
	"strings"

	"omh/runtime/kit/codec"
)

// A RuleKind says how the arguments of a FlagRule relate.
type RuleKind string

// The kinds, as the spec spells them. Needs and Excludes relate the first key to the others.
const (
	AtMostOne  RuleKind = "at_most_one"
	ExactlyOne RuleKind = "exactly_one"
	AtLeastOne RuleKind = "at_least_one"
	Together   RuleKind = "together"
	Needs      RuleKind = "needs"
	Excludes   RuleKind = "excludes"
)

// A FlagRule says which arguments may be given with one another. An argument counts as
// given when it differs from its default.
type FlagRule struct {
	Kind RuleKind
	Keys []string
}

// Sentence states the rule in lower case, with each key as spell writes it. Help, tool schemas
// and refusals all use it.
func (r FlagRule) Sentence(spell func(key string) string) string {
	names := make([]string, len(r.Keys))
	for i, key := range r.Keys {
		names[i] = spell(key)
	}
	switch r.Kind {
	case AtMostOne:
		return "give at most one of " + listOf(names, "and")
	case ExactlyOne:
		return "give exactly one of " + listOf(names, "and")
	case AtLeastOne:
		return "give at least one of " + listOf(names, "and")
	case Together:
		return "give " + listOf(names, "and") + " together, or not at all"
	case Needs:
		return "give " + names[0] + " only with " + listOf(names[1:], "and")
	default:
		return "do not give " + names[0] + " with " + listOf(names[1:], "or")
	}
}

// Describe states several rules as a paragraph.
func Describe(rules []FlagRule, spell func(key string) string) string {
	sentences := make([]string, len(rules))
	for i, rule := range rules {
		sentence := rule.Sentence(spell)
		sentences[i] = strings.ToUpper(sentence[:1]) + sentence[1:] + "."
	}
	return strings.Join(sentences, " ")
}

func listOf(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

func (r FlagRule) holds(given func(key string) bool) bool {
	count := 0
	for _, key := range r.Keys {
		if given(key) {
			count++
		}
	}
	switch r.Kind {
	case AtMostOne:
		return count <= 1
	case ExactlyOne:
		return count == 1
	case AtLeastOne:
		return count >= 1
	case Together:
		return count == 0 || count == len(r.Keys)
	case Needs:
		return !given(r.Keys[0]) || count == len(r.Keys)
	default:
		return !given(r.Keys[0]) || count == 1
	}
}

// brokenRule returns the first rule that the arguments break, or nil.
func (s *Spec[H]) brokenRule(args codec.Record) *FlagRule {
	if len(s.FlagRules) == 0 {
		return nil
	}
	defaults := reflect.ValueOf(s.Defaults())
	given := func(key string) bool {
		value := codec.Lookup(reflect.ValueOf(args), key)
		if value.Kind() == reflect.Slice || value.Kind() == reflect.Map {
			return value.Len() > 0
		}
		return !reflect.DeepEqual(value.Interface(), codec.Lookup(defaults, key).Interface())
	}
	for i, rule := range s.FlagRules {
		if !rule.holds(given) {
			return &s.FlagRules[i]
		}
	}
	return nil
}

// Spelling returns an argument as the command line spells it, or its key if it has no flag.
func (s *Spec[H]) Spelling(key string) string {
	for _, arg := range s.Args {
		if arg.Key == key && arg.Flag != "" {
			return arg.Spelling()
		}
	}
	return key
}

// Spelling returns "--flag", or "<name>" for a positional argument.
func (a Arg) Spelling() string {
	if a.Position != 0 {
		return "<" + a.Flag + ">"
	}
	return "--" + a.Flag
}
