// Package plan owns plans: Markdown that omh outlines, Hermes or the user fills in, and a decision pins by its
// content.
//
// Draft makes an outline, and Parse reads any plan's text. ForHandoff, ForRun and ReadPack return a plan that
// may go to an executor.
package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const (
	schemaVersion = "hermes_plan/v1"
	fence         = "---\n"
)

// A File is a plan as its file reads now. Its content is free of secrets, even if an edit added one.
type File struct {
	Path   string
	SHA256 string // of the file's bytes
	Status vocab.PlanStatus
	// Body is the text below the front matter, as it was written: unlike the Document, it may hold secrets.
	Body string
	*Document

	header header
	front  yaml.Node // all of the front matter, so that a rewrite keeps what others added
	crlf   bool
}

type header struct {
	SchemaVersion string `yaml:"schema_version"`
	Status        string `yaml:"status"`
	TaskDigest    string `yaml:"task_statement_sha256"`
	// The digests of the body as omh wrote it, and as it was accepted.
	Scaffold string `yaml:"scaffold_body_sha256"`
	Accepted string `yaml:"accepted_body_sha256"`
	// The digest of a blocked plan's context note, as omh wrote it.
	Note string `yaml:"context_sha256"`
	// Each reviewer's verdict, and the digest of the body that it was about.
	Reviews  map[vocab.PlanReviewer]vocab.PlanReview `yaml:"review_gate"`
	Reviewed map[vocab.PlanReviewer]string           `yaml:"reviewed_body_sha256"`
}

// errForeign marks Markdown that does not have the front matter of omh's plans.
var errForeign = errors.New("it does not start with front matter that says schema_version: " + schemaVersion)

// Load reads a plan file, whatever its status.
func Load(r *env.Reader, path string) (*File, error) {
	f, err := read(r.Abs(path))
	if err != nil {
		return nil, unreadable(r, path, err)
	}
	return f, nil
}

func unreadable(r *env.Reader, path string, cause error) error {
	if errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("there is no plan at %s; `omh hermes plan --record` writes one in %s",
			codec.Redact(path), Folder(r.HermesHome))
	}
	return fmt.Errorf("%s cannot be read as a plan: %w", codec.Redact(path), cause)
}

// read returns the file even when the error is errForeign.
func read(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > policy.PlanBytes {
		return nil, fmt.Errorf("it is not a file of at most %d KiB", policy.PlanBytes>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := codec.Text(data)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, SHA256: codec.Digest(data), crlf: strings.Contains(text, "\r\n")}
	return f, f.parse(codec.UnixLines(text))
}

// splitFrontMatter returns an empty front for a text that has none.
func splitFrontMatter(text string) (front, body string) {
	lines := strings.SplitAfter(strings.TrimLeft(text, " \t\r\n"), "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\r\n")+"\n" == fence }
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if !isFence(lines[0]) || end == 0 {
		return "", text
	}
	// The blank line stands for the fence, and keeps the line numbers in errors true.
	return "\n" + strings.Join(lines[1:end], ""), strings.Join(lines[end+1:], "")
}

func (f *File) parse(text string) error {
	front, body := splitFrontMatter(text)
	f.Body, f.Document = body, parseBody(body)
	if len(front) > policy.PlanFrontBytes {
		return fmt.Errorf("its front matter is larger than %d KiB", policy.PlanFrontBytes>>10)
	}
	if !strings.Contains(front, "schema_version") {
		return errForeign
	}
	err := yaml.Unmarshal([]byte(front), &f.front)
	if err == nil {
		err = f.front.Decode(&f.header)
	}
	if err != nil {
		return errors.New("its front matter is damaged: " + codec.OneLine(codec.Redact(err.Error())))
	}
	if f.header.SchemaVersion != schemaVersion {
		return fmt.Errorf("its schema_version is %s, not %s", codec.Quote(f.header.SchemaVersion), schemaVersion)
	}
	f.Status = vocab.PlanStatus(strings.ToLower(f.header.Status))
	if !slices.Contains(vocab.PlanStatusValues, f.Status) {
		return fmt.Errorf("its status is %s; set it back to draft, with the line `status: draft`",
			codec.Quote(f.header.Status))
	}
	return nil
}

// bodyDigest ignores spacing, which editors change without being asked.
func bodyDigest(body string) string { return codec.Digest(strings.Join(strings.Fields(body), " ")) }

// set changes one key of the front matter, and removes it when the value is empty.
func (f *File) set(key, value string) { setText(f.front.Content[0], key, value) }

// setWithin is set for a key of a mapping in the front matter. It makes the mapping if there is none.
func (f *File) setWithin(outer, key, value string) {
	top := f.front.Content[0]
	at := keyIndex(top, outer)
	if at == len(top.Content) {
		top.Content = append(top.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: outer}, &yaml.Node{})
	}
	if top.Content[at+1].Kind != yaml.MappingNode {
		top.Content[at+1] = &yaml.Node{Kind: yaml.MappingNode}
	}
	setText(top.Content[at+1], key, value)
}

// keyIndex returns the place of a key among a mapping's keys and values, or their number if it has no such key.
func keyIndex(mapping *yaml.Node, key string) int {
	at := 0
	for at < len(mapping.Content) && mapping.Content[at].Value != key {
		at += 2
	}
	return at
}

func setText(mapping *yaml.Node, key, value string) {
	var pair []*yaml.Node
	if value != "" {
		pair = []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, {Kind: yaml.ScalarNode, Tag: "!!str", Value: value}}
	}
	at := keyIndex(mapping, key)
	mapping.Content = slices.Replace(mapping.Content, at, min(at+2, len(mapping.Content)), pair...)
}

// Save writes the front matter back above the body, which it leaves as it is.
func (f *File) Save(w store.Writer) error {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&f.front), encoder.Close()); err != nil {
		return err
	}
	text := fence + out.String() + fence + f.Body
	saved := new(File)
	if saved.parse(text) != nil {
		return fmt.Errorf("the front matter of %s cannot be rewritten; shorten it, or take out its anchors and aliases",
			f.Path)
	}
	f.header = saved.header
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if len(text) > policy.PlanBytes {
		return fmt.Errorf("%s would grow past %d KiB; shorten it", f.Path, policy.PlanBytes>>10)
	}
	target, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	f.SHA256 = codec.Digest(text)
	return w.WriteFile(target, []byte(text), info.Mode().Perm())
}

// Artifact names the file in a result.
func (f *File) Artifact() record.PlanArtifact {
	return record.PlanArtifact{Kind: vocab.PlanFileKindHermesPlan, Path: f.Path, Status: f.Status, SHA256: f.SHA256}
}
