// Package verify handles the verify commands. The decisions are in core/verdict.
package verify

import (
	"errors"
	"fmt"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
	"omh/runtime/kit/env"
)

// Area handles the verify commands.
type Area struct{}

// VerifyStatus implements op.VerifyHandler.
func (Area) VerifyStatus(r *env.Reader, args *op.VerifyStatusArgs) (*record.VerifyStatus, error) {
	judge := verdict.FullStatus
	if args.Staged {
		judge = stagedStatus
	}
	status, err := judge(r, r.Dir, verdict.Base{Revision: args.Base})
	if err != nil {
		return nil, err
	}
	return status, env.Verdict(status.State == vocab.VerifyStateVerified)
}

// stagedStatus is the verdict on the files that a commit would hold.
func stagedStatus(r *env.Reader, dir string, base verdict.Base) (*record.VerifyStatus, error) {
	now, err := workspace.Read(r, dir)
	if err != nil {
		return nil, err
	}
	staged, err := now.Staged(r)
	if err != nil {
		return nil, err
	}
	status, err := verdict.Judge(r, staged, base)
	if err == nil && status.State == vocab.VerifyStateStale && staged.Fingerprint != now.Fingerprint {
		status.Reason = "the staged files are not those that were tested: " + status.Reason
		status.NextAction = "Stage the files that were tested. Or set the rest aside with " +
			"`git stash --keep-index --include-untracked`, and run `omh verify run`."
	}
	return status, err
}

// VerifyProve implements op.VerifyHandler.
func (Area) VerifyProve(w *env.Writer, args *op.VerifyProveArgs) (*record.VerifyProof, error) {
	request := newRequest(w, args.Command, args.Base)
	if args.Markdown {
		request.Stdout = w.Stderr
	}
	proof, err := verdict.Prove(w, request)
	if err != nil {
		return nil, withAdvice(err, "prove")
	}
	if args.Markdown {
		proof.Markdown = verdict.Receipt(&proof.Status, proof)
	}
	return proof, env.Verdict(proof.ChecksPassed && (!args.Strict || proof.State == vocab.VerifyStateVerified))
}

// newRequest connects the commands to the caller's streams and signals.
func newRequest(w *env.Writer, command []string, base string) verdict.Request {
	request := verdict.Request{
		Dir:      w.Dir,
		Base:     verdict.Base{Revision: base},
		Command:  command,
		Stdin:    w.Stdin,
		Stdout:   w.Stdout,
		Stderr:   w.Stderr,
		Progress: func(line string) { fmt.Fprintln(w.Stderr, line) },
		Prepare: func(_ string, c *verdict.Command) (func(), error) {
			c.ForwardSignals = true
			return nil, nil //nolint:nilnil // There is nothing to undo.
		},
	}
	if w.JSON {
		request.Stdout = w.Stderr
	}
	return request
}

func withAdvice(err error, verb string) error {
	if errors.Is(err, verdict.ErrNoChecks) {
		return fmt.Errorf("%w; run `omh verify %s -- <command>`, or see `omh verify init --dry-run`", err, verb)
	}
	return err
}
