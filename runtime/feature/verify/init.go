package verify

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// VerifyInit implements op.VerifyHandler.
func (Area) VerifyInit(w *env.Writer, args *op.VerifyInitArgs) (*record.ChecksProposal, error) {
	place, err := workspace.Locate(w.Dir)
	if err != nil {
		return nil, err
	}
	// The root speaks for the whole tree; a subfolder only when the root shows no project.
	dir, checks := place.Root, testrun.Propose(place.Root)
	if len(checks) == 0 && len(testrun.Propose(place.Dir)) > 0 {
		dir, checks = place.Dir, testrun.Propose(place.Dir)
	}
	if err := testrun.CheckManifests(dir); err != nil {
		return nil, fmt.Errorf("%w; omh cannot see that project's tests until the file is mended", err)
	}
	if len(checks) > policy.DeclaredChecks {
		return nil, fmt.Errorf("%s holds %d projects with tests, and at most %d checks can be declared; "+
			"write %s by hand, with a command that tests them all",
			dir, len(checks), policy.DeclaredChecks, verdict.ChecksFile)
	}
	path := filepath.Join(dir, verdict.ChecksFile)
	proposal := &record.ChecksProposal{Path: workspace.Text(path), Checks: checks}
	switch {
	case args.DryRun && len(checks) == 0:
		proposal.NextAction = "No test command was found. Write the file by hand, as " + verdict.ChecksExample
		return proposal, env.ErrNegative
	case args.DryRun:
		proposal.NextAction = "Run `omh verify init` to write it."
		return proposal, nil
	case disk.Taken(path):
		return nil, fmt.Errorf("%s exists already; edit it, or compare it with `omh verify init --dry-run`", path)
	case len(checks) == 0:
		return nil, fmt.Errorf("no test command was found in %s; write %s by hand, as %s",
			dir, verdict.ChecksFile, verdict.ChecksExample)
	}

	// Unlike the omh home, this folder belongs to the project and its other users.
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	if err := store.WriteFile(path, formatChecks(checks), 0o644); err != nil {
		return nil, err
	}
	proposal.Written, proposal.NextAction = true, "Review the file, commit it, and run `omh verify run`."
	return proposal, nil
}

// formatChecks puts each check on a line, for the people who will edit the file.
func formatChecks(checks []record.DeclaredCheck) []byte {
	lines := make([]string, len(checks))
	for i, c := range checks {
		words := make([]string, len(c.Command))
		for j, word := range c.Command {
			words[j] = quoteJSON(word)
		}
		dir := ""
		if c.Dir != "" {
			dir = `, "dir": ` + quoteJSON(c.Dir)
		}
		lines[i] = fmt.Sprintf(`    {"name": %s%s, "command": [%s]}`, quoteJSON(c.Name), dir, strings.Join(words, ", "))
	}
	return []byte("{\n  \"checks\": [\n" + strings.Join(lines, ",\n") + "\n  ]\n}\n")
}

func quoteJSON(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // fails only for bytes that are not UTF-8, and replaces these
	return string(quoted)
}
