package handoff

import (
	"cmp"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/memory"
	"omh/runtime/kit/env"
)

// recall returns the approved memories of a workspace that bear on a request, and the lines that
// they add to the prompt. The pack is nil when there is nothing to say. Memory that cannot be
// read does not stop the work: the pack says so instead.
func recall(r *env.Reader, workspace string, b Brief) (pack *record.RecallPack, lines []string) {
	there := *r
	there.Dir = workspace
	pack, err := memory.Pack(&there, b.Message.Text, cmp.Or(b.Executor, vocab.ExecutorChoose))
	if err != nil {
		return nil, []string{"Project memory could not be read, and is left out; `omh memory status` says why."}
	}
	if pack.RecordCount+pack.OmittedCount == 0 {
		return nil, nil
	}
	return pack, memory.Lines(pack)
}
