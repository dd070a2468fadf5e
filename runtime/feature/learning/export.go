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
	phrases := takePhrases(bundle)
	result := &record.LearningExport{
		Written: !args.DryRun, TraceCount: len(bundle.Traces), Paths: []string{path}, Bundle: *bundle,
	}
	if result.Written {
		if err := registry.LearningBundles.Create(w.Store, bundle.ExportID, bundle); err != nil {
			return nil, err
		}
	}
	if !args.Examples {
		return result, nil
	}
	for _, workflow := range slices.Sorted(maps.Keys(phrases)) {
		file := filepath.Join(filepath.Dir(path), workflow+".examples.txt")
		if workflow == router.HomeSkill {
			file = filepath.Join(filepath.Dir(path), "no-workflow.txt")
		}
		result.Paths = append(result.Paths, file)
		result.ExampleCount += len(phrases[workflow])
		if !result.Written {
			continue
		}
		if err := w.Store.WriteFile(file, examplesFile(phrases[workflow]), 0o600); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// gather collects the chosen traces with their candidates and cases.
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
		limit = nil
		traces = slices.DeleteFunc(traces, func(t *record.LearningTrace) bool {
			return !slices.Contains(args.TraceIDs, t.TraceID)
		})
	}
	bundle := &record.LearningBundle{
		ExportID: "export-" + codec.RandomHex(12), CreatedAt: r.Stamp(), Traces: first(traces, limit),
	}
	chosen := map[string]bool{}
	for i, t := range bundle.Traces {
		chosen[t.TraceID] = true
		// Who said it and where is not a maintainer's business, and a short message can be guessed from its digest.
		bundle.Traces[i].SourceMetadata = nil
		bundle.Traces[i].MessageSHA256 = ""
	}
	for _, c := range candidates {
		if chosen[c.TraceID] {
			bundle.Candidates = append(bundle.Candidates, *c)
		}
	}
	for _, c := range cases {
		if chosen[c.TraceID] {
			bundle.RegressionCases = append(bundle.RegressionCases, *c)
		}
	}
	return bundle, nil
}

// takePhrases removes every fixture from a bundle, and returns the approved ones by workflow.
func takePhrases(bundle *record.LearningBundle) map[string][]string {
	phrases := map[string][]string{}
	for i := range bundle.Candidates {
		c := &bundle.Candidates[i]
		known := phrases[c.Expected.Workflow]
		if isApproved(c) && teachesRouter(c) && c.FixtureMessage != "" && !slices.Contains(known, c.FixtureMessage) {
			phrases[c.Expected.Workflow] = append(known, c.FixtureMessage)
		}
		c.FixtureMessage = ""
	}
	for i := range bundle.RegressionCases {
		bundle.RegressionCases[i].FixtureMessage = ""
	}
	return phrases
}

// examplesFile returns phrases as a skill's examples.txt holds them: one a line, under their language.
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
