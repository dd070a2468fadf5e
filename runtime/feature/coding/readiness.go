package coding

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/bundle"
	"omh/runtime/core/capabilities"
	"omh/runtime/core/handoff"
	"omh/runtime/core/skills"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// CodingExecutorReadiness implements op.CodingHandler.
func (Area) CodingExecutorReadiness(
	w *env.Writer, args *op.CodingExecutorReadinessArgs,
) (*record.ExecutorReadiness, error) {
	row, err := handoff.Named(args.Executor)
	if err != nil {
		return nil, err
	}
	known := handoff.LoadExecutors(&w.Reader)
	result := &record.ExecutorReadiness{Label: row.Label}
	switch {
	case row.Program == "":
		result.CacheStatus = vocab.ProbeCacheStatusNotApplicable
		if row.Profile == vocab.ExecutorHermes && !args.DryRun {
			err = noteHermesSkills(w)
		}
	case known.Readiness(row) == vocab.ReadinessStatusReady && !args.Force:
		result.CacheStatus = vocab.ProbeCacheStatusCached
	case args.DryRun:
		result.CacheStatus = vocab.ProbeCacheStatusWouldProbe
	default:
		result.CacheStatus = vocab.ProbeCacheStatusProbed
		err = probe(w, row)
		known = handoff.LoadExecutors(&w.Reader)
	}
	if err != nil {
		return nil, err
	}
	result.Profile = row.Profile
	result.Status = known.Readiness(row)
	result.Summary = result.Status.Meaning()
	result.Account = known.Account(row)
	result.LimitedAt = known.LimitedAt(row.Profile)
	if last := known.Probe(row); last != nil {
		result.Summary, result.ObservedAt = last.Summary, last.ObservedAt
	}
	return result, nil
}

// probe asks an executor's program for its version and for what it offers, and records both.
func probe(w *env.Writer, row *record.ExecutorRow) error {
	path, digest := handoff.Locate(row.Program)
	found := &record.ExecutorProbe{ProgramDigest: digest, ObservedAt: w.Stamp()}
	if path == "" {
		found.Status, found.Summary = vocab.ReadinessStatusMissing, row.Program+" is not on PATH"
		return handoff.NoteProbe(w, row.Profile, found)
	}
	ask := func(flag string, bytes int) *proc.Result {
		command := proc.Command{Argv: []string{path, flag}, Timeout: policy.ReadinessProbe, MaxOutput: bytes}
		return new(proc.Run(w.Context, command))
	}
	version := ask("--version", 200)
	if !version.OK() {
		found.Status = vocab.ReadinessStatusBlocked
		found.Summary = fmt.Sprintf("`%s --version` %s (status %d)", row.Program, version.Outcome, version.ExitCode)
		return handoff.NoteProbe(w, row.Profile, found)
	}
	found.Status = vocab.ReadinessStatusReady
	found.Summary, _, _ = strings.Cut(version.Stdout.String(), "\n")
	if len(row.HelpCues) > 0 {
		if err := noteHelp(w, row, ask("--help", policy.ExecutorHelpBytes).Stdout.String()); err != nil {
			return err
		}
	}
	return handoff.NoteProbe(w, row.Profile, found)
}

// noteHelp records the capabilities whose command or flag a program's help lists.
func noteHelp(w *env.Writer, row *record.ExecutorRow, help string) error {
	var listed []string
	for line := range strings.Lines(help) {
		words := strings.Fields(strings.ReplaceAll(line, ",", " "))
		listed = append(listed, words[:min(len(words), 2)]...) // a flag may follow its short form
	}
	seen := capabilities.Sighting{Executor: row.Profile, Ref: "probe:" + row.Program, Advertised: true}
	for _, cue := range row.HelpCues {
		if slices.Contains(listed, cue.Word) {
			seen.Capabilities = append(seen.Capabilities, cue.Shows...)
		}
	}
	return capabilities.Note(w, seen)
}

// noteHermesSkills records the coding skills that omh has installed for Hermes, which has no program to probe.
func noteHermesSkills(w *env.Writer) error {
	seen := capabilities.Sighting{Executor: vocab.ExecutorHermes, Ref: "probe:skills", Advertised: true}
	for _, name := range policy.CodingWorkflowsKeys {
		if disk.Exists(bundle.In(w.Home).SkillPath(skills.Lookup(name))) {
			seen.Skills = append(seen.Skills, name)
		}
	}
	return capabilities.Note(w, seen)
}
