package coding

import (
	"fmt"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// CodingExecutorReadiness implements op.CodingHandler.
func (Area) CodingExecutorReadiness(w *env.Writer, args *op.CodingExecutorReadinessArgs) (*record.ExecutorReadiness, error) {
	row, err := handoff.Named(args.Executor)
	if err != nil {
		return nil, err
	}
	known := handoff.LoadExecutors(&w.Reader)
	result := &record.ExecutorReadiness{Label: row.Label, CacheStatus: "cached"}
	switch probe := known.Probe(row); {
	case row.Program == "":
		result.CacheStatus = "not_applicable"
	case probe != nil && probe.Status == vocab.ReadinessStatusReady && !args.Force:
	case args.DryRun:
		result.CacheStatus = "would_probe"
	default:
		probe = runProbe(&w.Reader, row.Program)
		if err := handoff.NoteProbe(w, row.Profile, probe); err != nil {
			return nil, err
		}
		known, result.CacheStatus = handoff.LoadExecutors(&w.Reader), "probed"
	}
	result.Profile, result.Status, result.Account = row.Profile, known.Readiness(row), known.Account(row)
	result.Summary = result.Status.Meaning()
	if probe := known.Probe(row); probe != nil {
		result.Summary, result.ObservedAt = probe.Summary, probe.ObservedAt
	}
	result.LimitedAt = known.LimitedAt(row.Profile)
	return result, nil
}

func runProbe(r *env.Reader, program string) *record.ExecutorProbe {
	path, digest := handoff.Locate(program)
	probe := &record.ExecutorProbe{Status: vocab.ReadinessStatusMissing, Summary: program + " is not on PATH", ProgramDigest: digest, ObservedAt: r.Stamp()}
	if path == "" {
		return probe
	}
	ran := proc.Run(r.Context, proc.Command{Argv: []string{path, "--version"}, Timeout: policy.ReadinessProbe, MaxOutput: 200})
	if ran.OK() {
		probe.Status = vocab.ReadinessStatusReady
		probe.Summary, _, _ = strings.Cut(ran.Stdout.String(), "\n")
	} else {
		probe.Status, probe.Summary = vocab.ReadinessStatusBlocked, fmt.Sprintf("`%s --version` %s (status %d)", program, ran.Outcome, ran.ExitCode)
	}
	return probe
}
