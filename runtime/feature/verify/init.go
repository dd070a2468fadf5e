package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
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
	if len(checks) == 0 {
		if checks = testrun.Propose(place.Dir); len(checks) > 0 {
			dir = place.Dir
		}
	}
	path := filepath.Join(dir, verdict.ChecksFile)
	proposal := &record.ChecksProposal{Path: workspace.Text(path), Checks: checks}
	_, err = os.Lstat(path)
	switch {
	case args.DryRun && len(checks) == 0:
		proposal.NextAction = "No test command was found. Write the file by hand, as " + verdict.ChecksExample
		return proposal, env.ErrNegative
	case args.DryRun:
		proposal.NextAction = "Run `omh verify init` to write it."
		return proposal, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, cmp.Or(err, fmt.Errorf("%s exists already; edit it, or compare it with `omh verify init --dry-run`", path))
	case len(checks) == 0:
		return nil, fmt.Errorf("no test command was found in %s; write %s by hand, as %s", dir, verdict.ChecksFile, verdict.ChecksExample)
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
		// The words come from the table and are plain ASCII, which Go quotes as JSON does.
		words := make([]string, len(c.Command))
		for j, word := range c.Command {
			words[j] = strconv.Quote(word)
		}
		lines[i] = fmt.Sprintf(`    {"name": %q, "command": [%s]}`, c.Name, strings.Join(words, ", "))
	}
	return []byte("{\n  \"checks\": [\n" + strings.Join(lines, ",\n") + "\n  ]\n}\n")
}
