// Package toolrules reads the user's rules about tool calls, and says which one a call breaks.
package toolrules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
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
	cues []string
}

// ID stays the same for as long as the rule's name and pattern do.
func (r Rule) ID() string { return codec.Handle(r.Name + r.Pattern) }

// Path returns the rules file of the caller's home, as the hook table names it.
func Path(r *env.Reader) string {
	return filepath.Join(r.Home.Root, filepath.FromSlash(policy.PluginHooksRow("pre_tool_call").RulesFile))
}

// Load returns the rules that can be enforced, and what is wrong with the rest. A
// mistake in one rule leaves the others in force. Without a file there are no rules.
func Load(r *env.Reader) (rules []Rule, problem error) {
	text, err := r.ReadText(Path(r))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	rules, problems := parse(text, sync.OnceValue(func() []string { return mcpTools(r.HermesHome) }))
	if len(problems) > 0 {
		problem = fmt.Errorf("%s: %s", Path(r), strings.Join(problems, "; "))
	}
	return rules, problem
}

// A rulesFile keeps each rule as JSON, so that one bad rule does not spoil the others.
type rulesFile struct {
	SchemaVersion string           `json:"schema_version"`
	OtherTools    []string         `json:"other_tools"`
	Rules         []jsontext.Value `json:"rules"`
}

func parseFile(text []byte) (file rulesFile, err error) {
	if err := json.Unmarshal(text, &file, json.RejectUnknownMembers(true)); err != nil {
		cause := cmp.Or(codec.Syntax(text), err)
		return file, fmt.Errorf("expected a JSON object with schema_version and rules (%w)", cause)
	}
	switch {
	case file.SchemaVersion != format:
		return file, errors.New("schema_version must be " + format)
	case len(file.Rules) > policy.ToolCallRules:
		return file, fmt.Errorf("there are more than %d rules", policy.ToolCallRules)
	case len(file.OtherTools) > policy.RuleTools:
		return file, fmt.Errorf("other_tools has more than %d names", policy.RuleTools)
	}
	return file, nil
}

func parse(text string, mcpTools func() []string) (rules []Rule, problems []string) {
	file, err := parseFile([]byte(text))
	if err != nil {
		return nil, []string{err.Error()}
	}
	known := append(knownTools(), file.OtherTools...)
	var patterns patternReader
	for i, written := range file.Rules {
		rule, err := parseRule(written, &patterns)
		if err != nil {
			problems = append(problems, fmt.Sprintf("rule %d: %v", i+1, err))
			continue
		}
		// A rule that names an unknown tool stays in force, for its other tools and in case this one does exist.
		for _, tool := range rule.Tools {
			if err := checkTool(tool, known, mcpTools); err != nil {
				problems = append(problems, fmt.Sprintf("rule %d: %v", i+1, err))
			}
		}
		rules = append(rules, rule)
	}
	return rules, problems
}

func parseRule(written []byte, patterns *patternReader) (rule Rule, err error) {
	if err := codec.Parse(written, &rule.ToolCallRule); err != nil {
		return rule, err
	}
	if err := codec.Admit(&rule.ToolCallRule); err != nil {
		return rule, err
	}
	rule.cues, err = patterns.read(rule.Pattern)
	return rule, err
}
