package memory

import (
	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// MemoryTool implements op.MemoryHandler. It offers the model no way to approve.
func (a Area) MemoryTool(w *env.Writer, args *op.MemoryToolArgs) (*record.MemoryToolResult, error) {
	var result record.MemoryToolResult
	var err error
	switch args.Action {
	case vocab.MemoryToolActionRecall:
		result.Recall, err = Pack(&w.Reader, args.Text, vocab.ExecutorHermes)
	case vocab.MemoryToolActionStatus:
		result.Status, err = a.MemoryStatus(&w.Reader, nil)
	case vocab.MemoryToolActionCapture:
		capture := Defaults(args.Text)
		capture.Type, capture.Tags, capture.Source, capture.SourceRef = args.Type, args.Tags, "model", w.Session
		result.Capture, err = a.MemoryCapture(w, &capture)
	}
	return &result, err
}
