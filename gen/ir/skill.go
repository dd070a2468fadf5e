package ir

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Skill is an entry of a pack, with the files beside it.
type Skill struct {
	Decl
	Display, Description, Category, Role string
	Aliases, Related, Tags, Accept       []string
	FormerNames                          []string `json:"former_names"`
	Needs                                Needs

	DescriptionPos   Pos        `json:"-"`
	FrontMatter      *yaml.Node `json:"-"` // the keys that the fields above do not cover
	Method, Examples Text       `json:"-"`
	References       []Text     `json:"-"` // the Markdown files in references/
	Files            []File     `json:"-"` // every other file
}

// Needs is what a skill cannot run without.
type Needs struct {
	Programs, Variables, Tools []string
}

// A File is one that a skill carries as it is, such as a script or an image.
type File struct {
	Name       string // below the skill's folder
	Source     string // where it was read
	Data       []byte
	Executable bool
}

// The files in a skill's folder of the spec that mean something to omhgen.
const (
	EntryFile    = "skill.cue"
	MethodFile   = "method.md"
	ExamplesFile = "examples.txt"
	// VerbatimSuffix marks a file that is only copied, whatever its name. The copy loses the suffix.
	VerbatimSuffix = ".verbatim"
)

// IsFolderName reports whether a skill's name can be that of its folder, on any system.
func IsFolderName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\:*?"<>|`+"\x00\n") && len(name) <= 200
}

// YAMLLiteral is the one key of a struct in front_matter that stands for a plain YAML value which CUE
// has no type for, such as a date.
const YAMLLiteral = "yaml_literal"

// SkillRules is what Hermes asks of any skill.
type SkillRules struct {
	Name                *regexp.Regexp `json:"-"`
	Commands, Platforms []string
	SkippedFolders      []string `json:"skipped_folders"`
	SupportFolders      []string `json:"support_folders"`
	ScannedEndings      []string `json:"scanned_endings"`
	BinaryEndings       []string `json:"binary_endings"`
	ForeignTools        []string `json:"foreign_tools"`

	Tools   HermesTools   `json:"-"`
	Scanner []ScannerRule `json:"-"`

	DescriptionChars, PageChars, InstallBytes int `json:"-"`
}

// A ScannerRule is text that Hermes' install scanner blocks.
type ScannerRule struct {
	Doc     string
	Pattern *regexp.Regexp // for one line in lower case
}

// HermesTools are the tools of Hermes.
type HermesTools struct {
	Names    []string // those that omh's skills may name
	Others   []string // those of one platform, interface or version
	Prefixes []string // starts that only tools have
}

// plainWord is a string that every version of YAML reads as a string, unless it is a yamlKeyword.
var (
	plainWord   = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	yamlKeyword = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// YAMLString returns a string as YAML. All but a plain word gets quotes, because Hermes reads YAML 1.1.
// There, an unquoted "no" is false, and "Use when: x" makes it drop the front matter's nested keys.
func YAMLString(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !plainWord.MatchString(text) || yamlKeyword.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
