package learning

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// LearningExport implements op.LearningHandler.
func (Area) LearningExport(w *env.Writer, args *op.LearningExportArgs) (*record.LearningExport, error) {
	bundle, err := gather(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	path, err := registry.LearningBundles.Path(w.Home, bundle.ExportID)
	if err != nil {
		return nil, err
	}
	result := &record.LearningExport{Written: !args.DryRun, TraceCount: len(bundle.Traces), Paths: []string{path}}
	phrases := takePhrases(bundle)
	if result.Bundle = *bundle; result.Written {
		err = registry.LearningBundles.Create(w.Store, bundle.ExportID, bundle)
	}
	if !args.Examples {
		return result, err
	}
	for _, workflow := range slices.Sorted(maps.Keys(phrases)) {
		file := filepath.Join(filepath.Dir(path), workflow+".examples.txt")
		if workflow == router.HomeSkill {
			file = filepath.Join(filepath.Dir(path), "no-workflow.txt")
		}
		result.Paths, result.ExampleCount = append(result.Paths, file), result.ExampleCount+len(phrases[workflow])
		if result.Written && err == nil {
			err = w.Store.WriteFile(file, examplesFile(phrases[workflow]), 0o600)
		}
	}
	return result, err
}

func gather(r *env.Reader, args *op.LearningExportArgs) (*record.LearningBundle, error) {
	traces, traceFaults := listTraces(r.Home)
	candidates, candidateFaults := listCandidates(r.Home)
	cases, caseFaults := listCases(r.Home)
	if faults := slices.Concat(traceFaults, candidateFaults, caseFaults); len(faults) > 0 {
		return nil, fmt.Errorf("%w; mend or delete that file", faults[0])
	}
	for _, id := range args.TraceIDs {
		if !registry.LearningTraces.Has(r.Home, id) {
			return nil, registry.LearningTraces.NotFound(r.Home, id)
		}
	}
	limit := limitOf(args.LearningPage)
	if len(args.TraceIDs) > 0 {
		traces, limit = slices.DeleteFunc(traces, func(t *record.LearningTrace) bool { return !slices.Contains(args.TraceIDs, t.TraceID) }), nil
	}
	bundle := &record.LearningBundle{ExportID: "export-" + codec.RandomHex(12), CreatedAt: r.Stamp(), Traces: first(traces, limit)}
	chosen := map[string]bool{}
	for i, t := range bundle.Traces {
		// Who said it, and where, is not a maintainer's business; and a short message can be guessed from its digest.
		chosen[t.TraceID], bundle.Traces[i].SourceMetadata, bundle.Traces[i].MessageSHA256 = true, nil, ""
	}
	bundle.Candidates = first(slices.DeleteFunc(candidates, func(c *record.ImprovementCandidate) bool { return !chosen[c.TraceID] }), nil)
	bundle.RegressionCases = first(slices.DeleteFunc(cases, func(c *record.RegressionCase) bool { return !chosen[c.TraceID] }), nil)
	return bundle, nil
}

// takePhrases removes every fixture from a bundle, and returns the approved ones by workflow.
func takePhrases(bundle *record.LearningBundle) map[string][]string {
	phrases := map[string][]string{}
	for i := range bundle.Candidates {
		c := &bundle.Candidates[i]
		known := phrases[c.Expected.Workflow]
		if c.Status == vocab.ImprovementStateApproved && teachesRouter(c) && c.FixtureMessage != "" && !slices.Contains(known, c.FixtureMessage) {
			phrases[c.Expected.Workflow] = append(known, c.FixtureMessage)
		}
		c.FixtureMessage = ""
	}
	for i := range bundle.RegressionCases {
		bundle.RegressionCases[i].FixtureMessage = ""
	}
	return phrases
}

// examplesFile returns phrases as a skill's examples.txt holds them: one a line, under a line that names their language.
func examplesFile(phrases []string) []byte {
	slices.SortFunc(phrases, func(a, b string) int {
		return cmp.Or(cmp.Compare(router.LanguageOf(a), router.LanguageOf(b)), strings.Compare(a, b))
	})
	var text []byte
	for i, phrase := range phrases {
		if language := router.LanguageOf(phrase); i == 0 || language != router.LanguageOf(phrases[i-1]) {
			text = fmt.Appendf(text, "[%s]\n", language)
		}
		text = append(text, phrase+"\n"...)
	}
	return text
}
