// Package coding handles the commands that prepare a handoff and follow it: coding delegate and
// lifecycle, the executors' readiness and capabilities, runtime progress, and worktree.
package coding

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
	"omh/runtime/core/handoff"
	"omh/runtime/core/models"
	"omh/runtime/core/plan"
	"omh/runtime/core/request"
	"omh/runtime/core/router"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Area handles the coding, progress and worktree commands.
type Area struct{}

// CodingDelegate implements op.CodingHandler.
func (Area) CodingDelegate(w *env.Writer, args *op.CodingDelegateArgs) (*record.CodingDelegation, error) {
	brief, err := readBrief(&w.Reader, args)
	if err != nil {
		return nil, err
	}
	req := handoff.Request{
		Executor: args.Executor, Verbatim: args.IncludeMessageFull, AsRun: args.Record || args.ForceRecord,
	}
	d, err := delegate(w, brief, req, args.HandoffOptions)
	if err != nil {
		return nil, err
	}
	if gate.Handoff(&d.PreparedCoding) == nil {
		// Asking who should do it, or finding no coding work, is an answer. It is a failure only if a run was wanted.
		answered := d.ActionGate == nil || d.ExecutorSelection.ChoiceRequired
		return d, env.Verdict(answered && !req.AsRun)
	}
	if args.FromPlan != "" && !req.Verbatim && w.JSON {
		d.Summary += " The request is the plan's task; --include-message-full puts it into the prompt."
	}
	if policy.ExecutorsRow(args.Executor) != nil {
		if err := models.Remember(w, d.Delegation.RecommendedWorkflow, args.Executor); err != nil {
			fmt.Fprintln(w.Stderr, "omh: the handoff stands, but its executor is not remembered:", err)
		}
	}
	return d, nil
}

// readBrief takes the request from the message or from a plan.
func readBrief(r *env.Reader, args *op.CodingDelegateArgs) (brief handoff.Brief, err error) {
	input := args.MessageInput
	brief.Force = args.ForceRecord
	if args.FromPlan != "" {
		if request.Given(input) {
			return brief, errors.New("both a message and --from-plan were given; " +
				"put what is missing into the plan, and give only that")
		}
		planned, err := plan.ForHandoff(r, args.FromPlan, args.AllowDraftPlan)
		if err != nil {
			return brief, err
		}
		if err := brief.AddPlan(planned); err != nil {
			return brief, err
		}
		input.Message = planned.TaskStatement
		brief.Force = true
	}
	brief.Message, err = request.Read(r, input, args.Source, args.MessageMeta)
	return brief, err
}

// delegate prepares the work, and records the gate's decision and, if the request asks for one, a run.
func delegate(
	w *env.Writer, brief handoff.Brief, req handoff.Request, options record.HandoffOptions,
) (*record.CodingDelegation, error) {
	if err := applyOptions(&w.Reader, &brief, &req, options); err != nil {
		return nil, err
	}
	p, err := handoff.Prepare(&w.Reader, req)
	if err != nil {
		return nil, err
	}
	d := describe(p, brief, options.IncludeMessage)
	if h := gate.Handoff(p.PreparedCoding); h != nil {
		fillPrompt(d, h, brief.Message.Text, req.Verbatim, w.JSON)
	}
	if !req.AsRun {
		return d, p.RecordDecision(w)
	}
	return d, recordRun(w, p, d)
}

// applyOptions adds the options that `coding delegate` and `coding lifecycle start` share, and reads the task.
func applyOptions(
	r *env.Reader, brief *handoff.Brief, req *handoff.Request, options record.HandoffOptions,
) (err error) {
	message := brief.Message
	req.Source, req.Metadata = message.Source, message.Metadata
	req.Profile = options.PermissionProfile
	req.Allow, req.Forbid = options.Allow, options.Forbid
	req.DataClasses = options.DataClass
	if req.Verbatim && codec.HasSecret(message.Text) {
		req.DataClasses = append(req.DataClasses, vocab.DataClassCredentialMaterial)
	}
	if req.Destinations, err = destinations(options.Destination); err != nil {
		return err
	}
	brief.ProjectRoot = options.ProjectRoot
	brief.Executor = req.Executor
	brief.ForExecutor = policy.ExecutorsRow(req.Executor) != nil
	if err := brief.AddPack(r, options.ContextPack); err != nil {
		return err
	}
	brief.Route, err = router.Decide(r.Home, message.Text, router.Options{Limit: options.Limit, Source: message.Source})
	if err != nil {
		return err
	}
	req.Task, err = handoff.ReadTask(r, *brief)
	return err
}

func destinations(given []string) (targets []record.RemoteTarget, err error) {
	for _, text := range given {
		kind, ref, _ := strings.Cut(text, ":")
		if ref == "" || !slices.Contains(vocab.RemoteKindValues, vocab.RemoteKind(kind)) {
			kinds := codec.Join(vocab.RemoteKindValues)
			return nil, fmt.Errorf("--destination %s is not KIND:NAME; the kinds are %s", codec.Quote(text), kinds)
		}
		targets = append(targets, record.RemoteTarget{Kind: vocab.RemoteKind(kind), Ref: ref})
	}
	return targets, nil
}

func describe(p *handoff.Prepared, brief handoff.Brief, withPreview bool) *record.CodingDelegation {
	d := &record.CodingDelegation{PreparedCoding: *p.PreparedCoding}
	d.Summary, d.Next = explain(p)
	for _, r := range brief.Route.Recommendations {
		candidate := record.CodingCandidate{Skill: r.Skill, Score: r.Score, Confidence: r.Confidence}
		d.Recommendations = append(d.Recommendations, candidate)
	}
	if withPreview {
		d.MessagePreview = codec.Clip(codec.OneLine(codec.Redact(brief.Message.Text)), policy.MessagePreviewChars)
	}
	return d
}

// fillPrompt adds the prompt with the message in it: word for word if that was asked for, and without
// its secrets for a person at a terminal.
func fillPrompt(d *record.CodingDelegation, h *record.Handoff, message string, verbatim, asJSON bool) {
	switch {
	case verbatim:
		d.Message = message
		d.DelegationPrompt = handoff.Fill(h.PromptTemplate, message)
		d.Next = "Give the prompt to " + h.Invocation.ToolLabel + "."
		if d.ExecutorHandoff != nil {
			d.ExecutorHandoffPrompt = d.DelegationPrompt
		}
	case !asJSON:
		d.ShownPrompt = handoff.Fill(h.PromptTemplate, codec.Redact(message))
		d.Next = "Give the prompt above to " + h.Invocation.ToolLabel + "."
	}
}

// recordRun starts the run of work that has a handoff, and otherwise says why there is none.
func recordRun(w *env.Writer, p *handoff.Prepared, d *record.CodingDelegation) error {
	run, err := p.Record(w)
	if err != nil {
		return err
	}
	if run != nil {
		d.Runtime = &record.DelegationRuntime{Recorded: true, RunCreated: true, Run: run}
		label := policy.ExecutorsRow(p.SelectedExecutorProfile).Label
		d.Next = fmt.Sprintf("Send the prompt to %s after `omh coding lifecycle dispatch --run %s`.", label, run.RunID)
		return nil
	}
	d.Runtime = &record.DelegationRuntime{
		Reason:       d.Summary,
		RecordStatus: vocab.RecordStatusBlockedRequirementsMissing,
		NextAction:   vocab.RecordNextActionClarifyCodingRequest,
	}
	if d.ExecutorSelection.ChoiceRequired {
		d.Runtime.RecordStatus = vocab.RecordStatusRecordSkippedUntilExecutorSelected
		d.Runtime.NextAction = vocab.RecordNextActionSelectExecutorThenRecord
	}
	_, err = fmt.Fprintln(w.Stderr, "omh: no run was recorded.", d.Runtime.Reason)
	return err
}

// explain says where prepared work stands, and what the caller of a command can do next.
func explain(p *handoff.Prepared) (summary, next string) {
	switch {
	case p.Delegation.Action == vocab.DelegationActionClarify:
		return "The request is too vague to hand over.", p.Delegation.Action.Meaning()
	case p.ActionGate == nil:
		return "This does not read as coding work.", "Route it with `omh chat route`, or insist with --force-record."
	case !p.Cleared():
		return p.Obstacle()
	}
	label := policy.ExecutorsRow(p.SelectedExecutorProfile).Label
	summary = fmt.Sprintf("A handoff for %s is prepared; nothing has run.", label)
	if p.ExecutorSelection.Remembered {
		summary += " It was the last choice for this kind of request; " +
			"`omh coding model-routing reset --route-family " + p.Delegation.RecommendedWorkflow + "` forgets that."
	}
	summary = strings.TrimSpace(summary + " " + p.CodingOwnerFit.NamedOwnerGap)
	return summary, "Put the request in place of {message} in the prompt, and give that to " + label + "."
}
