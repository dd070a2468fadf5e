package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omh/generated/op"
	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/gate"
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
	req := Request{Executor: args.Executor, Verbatim: args.IncludeMessageFull}
	d, err := delegate(w, brief, req, args.HandoffOptions)
	if err != nil {
		return nil, err
	}
	if args.FromPlan != "" && !req.Verbatim && w.JSON && gate.Handoff(&d.PreparedCoding) != nil {
		d.Summary += " The request is the plan's task; --include-message-full puts it into the prompt."
	}
	if Executor(args.Executor) != nil && gate.Handoff(&d.PreparedCoding) != nil {
		if err := models.Remember(w, d.Delegation.RecommendedWorkflow, args.Executor); err != nil {
			fmt.Fprintln(w.Stderr, "omh: the handoff stands, but its executor is not remembered:", err)
		}
	}
	if args.Record || args.ForceRecord {
		if err := recordRun(w, d); err != nil {
			return nil, err
		}
	}
	return d, env.Verdict(d.ActionGate == nil || d.ActionGate.Cleared || d.ExecutorSelection.ChoiceRequired)
}

// readBrief takes the request from the message or from a plan.
func readBrief(r *env.Reader, args *op.CodingDelegateArgs) (brief Brief, err error) {
	input := args.MessageInput
	switch brief.Force = args.ForceRecord; {
	case args.FromPlan != "" && request.Given(input):
		return brief, errors.New("both a message and --from-plan were given; put what is missing into the plan, and give only that")
	case args.FromPlan != "":
		planned, err := plan.ForHandoff(r, args.FromPlan, args.AllowDraftPlan)
		if err != nil {
			return brief, err
		}
		if err := brief.follow(planned); err != nil {
			return brief, err
		}
		input.Message, brief.Force = planned.TaskStatement, true
	case args.AllowDraftPlan:
		return brief, errors.New("--allow-draft-plan has no plan to allow; add --from-plan")
	}
	brief.Message, err = request.Read(r, input, args.Source, args.MessageMeta)
	return brief, err
}

// follow adds a plan to a brief. A file that its steps name is a target for the gate like any other.
func (b *Brief) follow(planned *plan.File) error {
	if b.Plan != nil && b.Plan.SHA256 != planned.SHA256 {
		return errors.New("the context pack is of another plan than --from-plan; give one of them")
	}
	b.Files, b.Criteria, b.Verification = slices.Concat(planned.Files, planned.Steps), planned.AcceptanceCriteria, planned.VerificationPlan
	b.Plan = planned.Followed()
	return nil
}

// delegate adds the options that `coding delegate` and `coding lifecycle start` share, and prepares the work.
func delegate(w *env.Writer, brief Brief, req Request, options record.HandoffOptions) (d *record.CodingDelegation, err error) {
	message := brief.Message
	req.Source, req.Metadata = message.Source, message.Metadata
	req.Profile, req.Allow, req.Forbid, req.DataClasses = options.PermissionProfile, options.Allow, options.Forbid, options.DataClass
	if req.Destinations, err = destinations(options.Destination); err != nil {
		return nil, err
	}
	if req.Verbatim && codec.HasSecret(message.Text) {
		req.DataClasses = append(req.DataClasses, vocab.DataClassCredentialMaterial)
	}
	brief.ProjectRoot, brief.Executor, brief.ForExecutor = options.ProjectRoot, req.Executor, Executor(req.Executor) != nil
	if err := AddPack(&w.Reader, &brief, options.ContextPack); err != nil {
		return nil, err
	}
	if brief.Route, err = router.Decide(w.Home, message.Text, router.Options{Limit: options.Limit, Source: message.Source}); err != nil {
		return nil, err
	}
	if req.Task, err = ReadTask(&w.Reader, brief); err != nil {
		return nil, err
	}
	p, err := Prepare(w, req)
	if err != nil {
		return nil, err
	}
	d = &record.CodingDelegation{PreparedCoding: *p}
	d.Summary, d.Next = explain(p)
	for _, r := range brief.Route.Recommendations {
		d.Recommendations = append(d.Recommendations, record.CodingCandidate{Skill: r.Skill, Score: r.Score, Confidence: r.Confidence})
	}
	if options.IncludeMessage {
		d.MessagePreview = codec.Clip(codec.OneLine(codec.Redact(message.Text)), policy.MessagePreviewChars)
	}
	if h := gate.Handoff(p); h != nil && req.Verbatim {
		d.Message, d.DelegationPrompt = message.Text, Fill(h.PromptTemplate, message.Text)
		d.Next = "Give the prompt to " + h.Invocation.ToolLabel + "."
		if p.ExecutorHandoff != nil {
			d.ExecutorHandoffPrompt = d.DelegationPrompt
		}
	} else if h != nil && !w.JSON {
		d.ShownPrompt, d.Next = Fill(h.PromptTemplate, codec.Redact(message.Text)), "Give the prompt above to "+h.Invocation.ToolLabel+"."
	}
	return d, nil
}

func destinations(given []string) (targets []record.RemoteTarget, err error) {
	for _, text := range given {
		kind, ref, _ := strings.Cut(text, ":")
		if ref == "" || !slices.Contains(vocab.RemoteKindValues, vocab.RemoteKind(kind)) {
			return nil, fmt.Errorf("--destination %s is not KIND:NAME; the kinds are %s", codec.Quote(text), codec.Join(vocab.RemoteKindValues))
		}
		targets = append(targets, record.RemoteTarget{Kind: vocab.RemoteKind(kind), Ref: ref})
	}
	return targets, nil
}

// AddPack adds a context pack's items to a brief, with the plan that the pack stands for.
func AddPack(r *env.Reader, brief *Brief, path string) error {
	if path == "" {
		return nil
	}
	pack, accepted, err := plan.ReadPack(r, path)
	if err != nil {
		return err
	}
	for _, item := range pack.IncludedContext {
		brief.Context = append(brief.Context, strings.TrimSpace(item.Summary+" "+item.ArtifactRef))
	}
	if accepted != nil {
		return brief.follow(accepted)
	}
	return nil
}

// recordRun starts the run of work that has one, and otherwise says why there is none.
func recordRun(w *env.Writer, d *record.CodingDelegation) error {
	if d.ExecutorHandoff != nil {
		run, err := Start(w, &d.PreparedCoding)
		if err == nil {
			d.Runtime = &record.DelegationRuntime{Recorded: true, RunCreated: true, Run: run}
			d.Next = "Send the prompt to " + d.ExecutorHandoff.Invocation.ToolLabel + " after `omh coding lifecycle dispatch --run " + run.RunID + "`."
		}
		return err
	}
	d.Runtime = &record.DelegationRuntime{RecordStatus: "blocked_requirements_missing", Reason: d.Summary, NextAction: "clarify_coding_request"}
	if d.ExecutorSelection.ChoiceRequired {
		d.Runtime.RecordStatus, d.Runtime.NextAction = "record_skipped_until_executor_selected", "select_executor_then_record"
	} else if gate.Handoff(&d.PreparedCoding) != nil {
		d.Runtime.RecordStatus, d.Runtime.Reason = "record_skipped", "Only a handoff for codex has a run; follow this one in a chat session."
		d.Runtime.NextAction = "copy_prompt_or_select_run_backed_executor"
	}
	_, err := fmt.Fprintln(w.Stderr, "omh: no run was recorded.", d.Runtime.Reason)
	return err
}

// explain says where prepared work stands, and what the caller of a command can do next.
func explain(p *record.PreparedCoding) (summary, next string) {
	decided := p.ActionGate
	switch h := gate.Handoff(p); {
	case p.Delegation.Action == vocab.DelegationActionClarify:
		return "The request is too vague to hand over.", p.Delegation.Action.Meaning()
	case decided == nil:
		return "This does not read as coding work.", "Route it with `omh chat route`, or insist with --force-record."
	case decided.Denial != nil:
		var detail string
		if decided.Denial.ReasonCode == vocab.PreflightReasonOrgSourceUnavailable {
			detail = decided.OrgRules.Detail
		}
		if decided.Denial.ReasonCode == vocab.PreflightReasonTargetAbsolute || decided.Denial.ReasonCode == vocab.PreflightReasonTargetEscapesProject {
			detail = "it names a path outside the project"
		}
		return fmt.Sprintf("The safety preflight denied it: %s (%s).", decided.Denial.ReasonCode, cmp.Or(detail, decided.Denial.Field)), decided.Denial.Correction
	case p.ExecutorSelection.ChoiceRequired:
		return "An executor must be chosen.", "Repeat the command with --executor " + string(p.ExecutorSelection.Options[0].Profile) + ", or another of the options."
	case h != nil:
		summary = fmt.Sprintf("A handoff for %s is prepared; nothing has run.", h.Invocation.ToolLabel)
		if p.ExecutorSelection.Remembered {
			summary += " It was the last choice for this kind of request; `omh coding model-routing reset --route-family " + p.Delegation.RecommendedWorkflow + "` forgets that."
		}
		return strings.TrimSpace(summary + " " + p.CodingOwnerFit.NamedOwnerGap), "Put the request in place of {message} in the prompt, and give that to " + h.Invocation.ToolLabel + "."
	}
	e := &decided.AuthorityEnvelope
	if beyond := gate.Excluded(e, vocab.ExclusionReasonOutsidePermissionProfile); len(beyond) > 0 {
		return fmt.Sprintf("The permission profile %s does not include %s.", e.PermissionProfile, codec.Join(beyond)), "Choose a wider --permission-profile, or --forbid those actions."
	}
	return "These actions are not approved: " + codec.Join(decided.ActionRisk.WithheldActions) + ".", "Approve them, or ask for less."
}
