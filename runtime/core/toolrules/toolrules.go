// Package toolrules reads the user's rules about tool calls, and says which one a call breaks.
package toolrules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

const format = "omh_toolcall_rules/v1"

// A Rule is a rule that can be enforced.
type Rule struct {
	record.ToolCallRule
	pattern *regexp.Regexp
}

// Path returns the rules file of the caller's home, as the hook table names it.
func Path(r *env.Reader) string {
	i := slices.IndexFunc(policy.PluginHooks, func(h record.PluginHook) bool { return h.RulesFile != "" })
	return filepath.Join(r.Home.Root, filepath.FromSlash(policy.PluginHooks[i].RulesFile))
}

// Load returns the rules that can be enforced, and what is wrong with the rest. A
// mistake in one rule leaves the others in force. Without a file there are no rules.
func Load(r *env.Reader) (rules []Rule, problem error) {
	text, err := r.ReadText(Path(r))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rules, problems := parse(text, sync.OnceValue(func() []string { return mcpTools(r.HermesHome) }))
	if len(problems) > 0 {
		problem = fmt.Errorf("%s: %s", Path(r), strings.Join(problems, "; "))
	}
	return rules, problem
}

func parse(text string, mcpTools func() []string) (rules []Rule, problems []string) {
	var file struct {
		SchemaVersion string           `json:"schema_version"`
		OtherTools    []string         `json:"other_tools"`
		Rules         []jsontext.Value `json:"rules"`
	}
	switch err := json.Unmarshal([]byte(text), &file, json.RejectUnknownMembers(true)); {
	case err != nil:
		return nil, []string{"expected a JSON object with schema_version and rules (" + cmp.Or(codec.Syntax([]byte(text)), err).Error() + ")"}
	case file.SchemaVersion != format:
		return nil, []string{"schema_version must be " + format}
	case len(file.Rules) > policy.ToolCallRules:
		return nil, []string{fmt.Sprintf("there are more than %d rules", policy.ToolCallRules)}
	case len(file.OtherTools) > policy.RuleTools:
		return nil, []string{fmt.Sprintf("other_tools has more than %d names", policy.RuleTools)}
	}
	known := append(knownTools(), file.OtherTools...)
	for i, written := range file.Rules {
		rule, err := compile(written)
		if err != nil {
			problems = append(problems, fmt.Sprintf("rule %d: %v", i+1, err))
			continue
		}
		// The rule stays in force, for its other tools and in case this one does exist.
		for _, tool := range rule.Tools {
			if err := checkTool(tool, known, mcpTools); err != nil {
				problems = append(problems, fmt.Sprintf("rule %d: %v", i+1, err))
			}
		}
		rules = append(rules, rule)
	}
	return rules, problems
}

func compile(written []byte) (rule Rule, err error) {
	if err = codec.Parse(written, &rule.ToolCallRule); err == nil {
		err = codec.Admit(&rule.ToolCallRule)
	}
	if err != nil {
		return rule, err
	}
	if strings.Contains(rule.Pattern, "\b") {
		return rule, errors.New(`in JSON, \b is a backspace; write \\b for the edge of a word`)
	}
	rule.pattern, err = regexp.Compile(rule.Pattern)
	return rule, err
}

// Cue returns text that the JSON of every call that breaks the rule holds. It may be empty.
func (r Rule) Cue() string {
	prefix, _ := r.pattern.LiteralPrefix()
	if escaped := strings.IndexFunc(prefix, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }); escaped >= 0 {
		return prefix[:escaped]
	}
	return prefix
}

// Matches reports whether a call with these strings among its arguments breaks the rule.
func (r Rule) Matches(texts []string) bool {
	return r.Pattern == "" || slices.ContainsFunc(texts, r.pattern.MatchString)
}

// Strings returns every string value in a JSON document, at any depth.
func Strings(document string) (texts []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(document), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return texts
		}
		parent, read := decoder.StackIndex(decoder.StackDepth())
		if isName := parent == '{' && read%2 == 1; token.Kind() == '"' && !isName {
			texts = append(texts, token.String())
		}
	}
}
