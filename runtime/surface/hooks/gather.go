package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// outputBytes is what the probes of one call share, which leaves room in the result for JSON's escapes.
const outputBytes = policy.ToolResultBytes / 2

// GatherEvidence implements op.HooksHandler. The model names no folder, so its session decides the project.
func (Area) GatherEvidence(w *env.Writer, args *op.GatherEvidenceArgs) (*record.GatheredEvidence, error) {
	repo, err := git.Discover(w.Dir)
	if err != nil {
		return nil, fmt.Errorf("%w; change to the project's folder in the terminal first", err)
	}
	// This ends git before the plugin gives up on omh.
	ctx, cancel := context.WithTimeout(git.Distrust(w.Context), policy.PluginCall*2/3)
	defer cancel()
	w.Context = ctx
	version, err := workspace.Read(&w.Reader, repo.Root)
	if err != nil {
		return nil, err
	}

	gathered := &record.GatheredEvidence{OK: true, Root: workspace.Text(repo.Root), Fingerprint: version.Fingerprint}
	var runs []*record.ProbeRun
	for _, probe := range policy.GitProbes {
		if !slices.Contains(args.Commands, probe.Name) {
			continue
		}
		output, code, err := repo.Inspect(ctx, probe.Args...)
		if err != nil {
			return nil, err
		}
		shown, cut := excerpt(output, outputBytes/len(args.Commands))
		gathered.OK = gathered.OK && code == 0
		gathered.Results = append(gathered.Results, record.ProbeOutput{
			Command: probe.Name, ExitCode: code, Output: shown, Truncated: cut,
		})
		runs = append(runs, &record.ProbeRun{
			Command: probe.Name, ExitCode: code, OutputDigest: codec.Digest(output),
			Fingerprint: version.Fingerprint, FinishedAt: w.Stamp(),
		})
	}
	return gathered, registry.ProbeRuns.Append(w.Store, version.Key(), runs...)
}

// excerpt returns the whole lines that fit. Half a line could hold half a secret, which redaction would miss.
func excerpt(output string, limit int) (text string, cut bool) {
	cut = len(output) > limit
	if cut {
		output = output[:strings.LastIndexByte(output[:limit], '\n')+1]
	}
	return codec.Printable(codec.Redact(strings.ToValidUTF8(output, "?"))), cut
}
