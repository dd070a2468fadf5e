// Package memory handles the commands and the tool for project memory. The rules are in core/memory.
package memory

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/caller"
	"omh/runtime/core/memory"
	"omh/runtime/core/turn"
	"omh/runtime/kit/env"
)

// Area handles the memory commands.
type Area struct{}

// MemoryCapture implements op.MemoryHandler.
func (Area) MemoryCapture(w *env.Writer, args *op.MemoryCaptureArgs) (*record.MemoryCapture, error) {
	var err error
	switch {
	case !args.Stdin:
	case args.Summary == "":
		args.Summary, err = w.ReadText("-")
	case args.Content == "":
		args.Content, err = w.ReadText("-")
	default:
		err = errors.New("--stdin and --content both give the content; use one")
	}
	if err != nil {
		return nil, err
	}
	return memory.Capture(w, args)
}

// MemoryReview implements op.MemoryHandler.
func (Area) MemoryReview(r *env.Reader, args *op.MemoryReviewArgs) (*record.MemoryQueue, error) {
	library, err := memory.Open(r)
	if err != nil {
		return nil, err
	}
	return library.Queue(args.Candidate, args.Limit, r.Now)
}

// MemoryApprove implements op.MemoryHandler.
func (Area) MemoryApprove(w *env.Writer, args *op.MemoryApproveArgs) (*record.MemoryDecision, error) {
	library, err := memory.Open(&w.Reader)
	if err != nil {
		return nil, err
	}
	if args.CandidateID, err = library.Meant(args.CandidateID); err != nil {
		return nil, err
	}
	if agent := caller.Agent(); agent != "" {
		queue, err := library.Queue(args.CandidateID, 1, w.Now)
		if err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("only a person approves a memory, and this is the terminal of %s; ask the user to "+
			"type `/omh approve %s` in Hermes, or to run this command in their own terminal",
			agent, queue.Cards[0].ApprovalCode)
	}
	return library.Decide(w, memory.Decision{
		Target: args.MemoryTarget, Event: vocab.MemoryEventApprove, By: args.ApprovedBy,
		Replace: args.Replace, KeepBoth: args.KeepBoth,
	})
}

// MemoryReject implements op.MemoryHandler.
func (Area) MemoryReject(w *env.Writer, args *op.MemoryRejectArgs) (*record.MemoryDecision, error) {
	library, err := memory.Open(&w.Reader)
	if err != nil {
		return nil, err
	}
	if args.CandidateID, err = library.Meant(args.CandidateID); err != nil {
		return nil, err
	}
	return library.Decide(w, memory.Decision{
		Target: args.MemoryTarget, Event: vocab.MemoryEventReject, By: args.RejectedBy, Reason: args.Reason,
	})
}

// MemoryRecall implements op.MemoryHandler.
func (Area) MemoryRecall(r *env.Reader, args *op.MemoryRecallArgs) (*record.RecallPack, error) {
	return memory.Recall(r, args)
}

// MemoryRejectedRecall implements op.MemoryHandler.
func (Area) MemoryRejectedRecall(r *env.Reader, args *op.MemoryRejectedRecallArgs) (*record.RecallPack, error) {
	return memory.RecallRejected(r, args.RecallQuery, args.Tags)
}

// MemoryRetire implements op.MemoryHandler.
func (Area) MemoryRetire(w *env.Writer, args *op.MemoryRetireArgs) (*record.MemoryRetirement, error) {
	library, err := memory.Open(&w.Reader)
	if err != nil {
		return nil, err
	}
	var result *record.MemoryRetirement
	switch agent := caller.Agent(); {
	case args.Erase && agent != "":
		err = fmt.Errorf("only a person erases a memory, and this is the terminal of %s; "+
			"ask the user to run this command in their own terminal", agent)
	case args.Erase:
		result, err = library.Erase(args.RecordID, args.Apply)
	case args.RecordID != "":
		result, err = library.Retire(w, args.RecordID, args.Apply)
	default:
		result, err = library.RetireExpired(w, args.WindowDays, args.Apply)
	}
	if err != nil {
		return nil, err
	}
	if len(result.Records) > 0 && !args.Apply {
		result.NextAction = "nothing has changed yet; run it again with --apply"
	}
	return result, nil
}

// MemoryStatus implements op.MemoryHandler.
func (Area) MemoryStatus(r *env.Reader, _ *op.MemoryStatusArgs) (*record.MemoryStatus, error) {
	return memory.Status(r)
}

// MemoryProjectIdentityInit implements op.MemoryHandler.
func (Area) MemoryProjectIdentityInit(
	r *env.Reader, _ *op.MemoryProjectIdentityInitArgs,
) (*record.ProjectIdentity, error) {
	library, err := memory.Open(r)
	if err != nil {
		return nil, err
	}
	return &record.ProjectIdentity{Identity: library.Identity()}, nil
}

// MemoryTool implements op.MemoryHandler. It offers the model no way to approve.
func (Area) MemoryTool(w *env.Writer, args *op.MemoryToolArgs) (*record.MemoryToolResult, error) {
	var result record.MemoryToolResult
	var err error
	switch args.Action {
	case vocab.MemoryToolActionRecall:
		result.Recall, err = memory.Pack(&w.Reader, args.Text, vocab.ExecutorHermes)
	case vocab.MemoryToolActionStatus:
		result.Status, err = memory.Status(&w.Reader)
	case vocab.MemoryToolActionCapture:
		capture := memory.Defaults(args.Text)
		capture.Type = args.Type
		capture.Tags = args.Tags
		capture.Source = "model"
		capture.SourceRef = w.Session
		result.Capture, err = memory.Capture(w, &capture)
		if err == nil && result.Capture.ApprovalCode != "" && w.Surface == env.Plugin {
			_ = turn.Proposed(w, result.Capture.ApprovalCode) // the result has the code too
		}
	}
	return &result, err
}
