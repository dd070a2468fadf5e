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
	record.PlanContent

	header     header
	front      yaml.Node // all of the front matter, so that a rewrite keeps what others added
	body       string
	unanswered bool
	crlf       bool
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
}

// load reads a plan file, whatever its status.
func load(r *env.Reader, path string) (*File, error) {
	f, err := read(r.Abs(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no plan at %s; `omh hermes plan --record` writes one in %s", codec.Redact(path), folder(r.HermesHome))
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be read as a plan: %w", codec.Redact(path), err)
	}
	return f, nil
}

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
	return f, f.parse(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

func (f *File) parse(text string) error {
	lines := strings.SplitAfter(strings.TrimLeft(text, " \t\n"), "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\n")+"\n" == fence }
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if !isFence(lines[0]) || end == 0 {
		return errors.New("it does not start with front matter between two lines of ---")
	}
	front := "\n" + strings.Join(lines[1:end], "") // the blank line keeps line numbers true
	if len(front) > policy.PlanFrontBytes {
		return fmt.Errorf("its front matter is larger than %d KiB", policy.PlanFrontBytes>>10)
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
	if f.Status = vocab.PlanStatus(strings.ToLower(f.header.Status)); !slices.Contains(vocab.PlanStatusValues, f.Status) {
		return fmt.Errorf("its status is %s; set it back to draft, with the line `status: draft`", codec.Quote(f.header.Status))
	}
	f.body = strings.Join(lines[end+1:], "")
	said := readSections(f.body)
	f.PlanContent, f.unanswered = said.content, said.unanswered
	return nil
}

// bodyDigest ignores spacing, which editors change without being asked.
func bodyDigest(body string) string { return codec.Digest(strings.Join(strings.Fields(body), " ")) }

// set changes one key of the front matter, and removes it when the value is empty.
func (f *File) set(key, value string) {
	pairs := &f.front.Content[0].Content
	at := 0
	for at < len(*pairs) && (*pairs)[at].Value != key {
		at += 2
	}
	var pair []*yaml.Node
	if value != "" {
		pair = []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, {Kind: yaml.ScalarNode, Tag: "!!str", Value: value}}
	}
	*pairs = slices.Replace(*pairs, at, min(at+2, len(*pairs)), pair...)
}

// save writes the front matter back above the body, which it leaves as it is.
func (f *File) save(w store.Writer) error {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&f.front), encoder.Close()); err != nil {
		return err
	}
	text := fence + out.String() + fence + f.body
	if saved := new(File); saved.parse(text) != nil {
		return fmt.Errorf("the front matter of %s cannot be rewritten; shorten it, or take out its anchors and aliases", f.Path)
	}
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

// artifact names the file in a result.
func (f *File) artifact() record.PlanArtifact {
	return record.PlanArtifact{Kind: "hermes_plan", Path: f.Path, Status: f.Status, SHA256: f.SHA256}
}
