// Package handoff turns a request into a handoff for an executor. Every handoff, for every executor,
// takes the same path:
//
//  1. ReadTask reads the message once, and gives a task that can be stored.
//  2. Prepare passes the task through the gate for one executor.
//  3. Prepared.Record stores the gate's decision and, if it cleared the work, a run.
//  4. runs.Dispatch has the gate check the handoff again, and reserves the workspace.
//
// Dispatch does all four at once, for a caller that sends the work as soon as it is cleared.
package handoff

import (
	"cmp"
	"fmt"
	"slices"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/approvals"
	"omh/runtime/core/decisions"
	"omh/runtime/core/gate"
	"omh/runtime/core/models"
	"omh/runtime/core/settings"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// A Request asks for a task to be prepared for an executor. Only Task is needed.
type Request struct {
	Task *record.CodingTask
	// Executor defaults to the one in the settings, and then to the one last chosen for the task's skill.
	Executor vocab.Executor
	Source   vocab.Source
	Metadata record.SourceMetadata
	// Lane defaults to the command line.
	Lane vocab.Lane
	// Session is the chat session that the work is prepared in, if any.
	Session string
	// NeedsApproval says that the session can take a person's answer. A risky action is then withheld
	// until an approval names gate.Terms; prepare again after that.
	NeedsApproval bool
	// AsRun says that the caller will record a run, so that omh is told of the dispatch.
	AsRun bool
	// Sends says that the caller sends the work itself, which the permission profile must then allow.
	Sends bool

	// Profile defaults to execute_with_gates.
	Profile       vocab.PermissionProfile
	Allow, Forbid []vocab.AuthorityAction
	Destinations  []record.RemoteTarget
	DataClasses   []vocab.DataClass
	// Verbatim says that the caller will put the message itself into the result.
	Verbatim bool
}

// Prepared is the gate's answer to a request, before anything is stored.
type Prepared struct {
	*record.PreparedCoding
	session  string
	org      gate.Org
	decision *record.BlockedWork // nil for a task that is not coding work
}

// Cleared reports whether the gate gave the work a handoff.
func (p *Prepared) Cleared() bool { return gate.Handoff(p.PreparedCoding) != nil }

// Prepare asks the gate once, and builds the handoff if the gate cleared it. It writes nothing. A denial
// is a result and not an error. A task that is not coding work has no gate.
func Prepare(r *env.Reader, req Request) (*Prepared, error) {
	chosen, err := settings.Load(r.Home)
	if err != nil {
		return nil, err
	}
	executor := cmp.Or(req.Executor, chosen.DefaultExecutor)
	p := &Prepared{session: req.Session, PreparedCoding: &record.PreparedCoding{
		Source:            cmp.Or(req.Source, vocab.SourceGeneric),
		SourceMetadata:    req.Metadata,
		Delegation:        *req.Task,
		IsolationPlan:     isolationPlan(req.Task),
		WorkOwnerMode:     vocab.WorkOwnerModeRetainedHermes,
		DispatchPolicy:    vocab.DispatchPolicyPrepareOnly,
		ExecutorSelection: record.ExecutorSelection{Status: vocab.SelectionStatusRetainedHermes},
		ExecutorReadiness: record.ReadinessBrief{Profile: executor, Status: vocab.ReadinessStatusNotApplicable},
	}}
	if req.Task.Action != vocab.DelegationActionDelegate {
		return p, nil
	}
	if req.Executor == "" && executor == vocab.ExecutorChoose {
		remembered, err := models.Chosen(r.Home, req.Task.RecommendedWorkflow)
		if err != nil {
			return nil, err
		}
		executor = cmp.Or(remembered, executor)
		p.ExecutorSelection.Remembered = remembered != ""
		p.ExecutorReadiness.Profile = executor
	}
	known := LoadExecutors(r)
	p.org = gate.LoadOrg(r.Home, chosen)
	in, err := gateInput(r, req, executor, known)
	if err != nil {
		return nil, err
	}
	in.Org = p.org
	applyVerdict(p.PreparedCoding, gate.Decide(in), policy.ExecutorsRow(executor), known)
	p.HandoffSafetyContract = new(gate.Contract(cmp.Or(req.Lane, vocab.LaneCLI), req.AsRun))
	if err := codec.Scrub(p.PreparedCoding); err != nil {
		return nil, fmt.Errorf("cannot prepare the handoff: %w", err)
	}
	p.decision = gate.Decision(p.ActionGate, executor)
	p.decision.RequestFingerprint = decisions.Fingerprint(&in.Request)
	return p, nil
}

func gateInput(r *env.Reader, req Request, executor vocab.Executor, known *Executors) (in gate.Input, err error) {
	task := req.Task
	in = gate.Input{
		Request: record.PreflightRequest{
			Owner:              string(executor),
			ApprovedScope:      task.RecommendedWorkflow,
			MessageContextMode: vocab.MessageContextModeBounded,
			TargetPaths:        task.TargetPaths,
			RemoteTargets:      req.Destinations,
			DataClasses:        req.DataClasses,
		},
		Authority: gate.Authority{
			Profile: cmp.Or(req.Profile, vocab.PermissionProfileExecuteWithGates),
			Allow:   req.Allow,
			Forbid:  req.Forbid,
			Needs: []vocab.AuthorityAction{
				vocab.AuthorityActionResearch, vocab.AuthorityActionPlanning, vocab.AuthorityActionExecutorHandoff,
			},
		},
		Outside: gate.Outside(task.Workspace, task.TargetPaths),
		Flagged: task.FlaggedSurfaces,
		Now:     r.Now,
	}
	if req.Verbatim {
		in.Request.MessageContextMode = vocab.MessageContextModeFull
		in.Request.RawContentIncluded = true
	}
	if mayEdit(task) {
		in.Authority.Needs = append(in.Authority.Needs, vocab.AuthorityActionRepoEdit)
	}
	row := policy.ExecutorsRow(executor)
	in.Sendable = row != nil && row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor
	if in.Sendable {
		in.Account = known.Account(row)
	}
	if in.Sendable || req.Sends {
		in.Authority.Needs = append(in.Authority.Needs, vocab.AuthorityActionExecutorDispatch)
	}
	if req.NeedsApproval {
		in.BindsTo = req.Session
		in.Approvals, err = approvals.Of(r.Home, req.Session)
	}
	return in, err
}

// applyVerdict fills in all that follows from the gate's verdict. executor is nil while none is chosen.
func applyVerdict(
	p *record.PreparedCoding, verdict *record.ActionGate, executor *record.ExecutorRow, known *Executors,
) {
	p.ActionGate = verdict
	p.Dispatchable = verdict.Dispatchable
	if verdict.Denial != nil {
		p.Delegation.TargetPaths = nil // what was denied is not repeated, and may be of any size
		return
	}
	if executor != nil {
		p.SelectedExecutorProfile = executor.Profile
		p.WorkOwnerMode = executor.WorkOwnerMode
		p.ExecutorReadiness.Status = known.Readiness(executor)
		p.OwnerLane = vocab.OwnerLaneMaestro
		if executor.Profile == vocab.ExecutorHermes {
			p.OwnerLane = vocab.OwnerLaneHermesNative
		}
	}
	p.CodingOwnerFit = fitReport(needsOf(p), p.SelectedExecutorProfile, known.snapshots, known.now)
	if slices.Contains(verdict.Confirmation.ArmedLadders, vocab.ConfirmationLadderExecutorSelection) {
		p.ExecutorReadiness.Status = vocab.ReadinessStatusChoiceRequired
		p.ExecutorSelection = record.ExecutorSelection{
			Status:         vocab.SelectionStatusExecutorChoiceRequired,
			ChoiceRequired: true,
			Options:        known.rank(p.CodingOwnerFit),
		}
	}
	if verdict.Dispatchable {
		p.DispatchPolicy = vocab.DispatchPolicyAskBeforeDispatch
	}
	if verdict.Cleared {
		addHandoff(p, known.snapshots[executor.Profile], known.now)
	}
}

// Obstacle says why the gate gave some coding work no handoff, and what to do about that.
func (p *Prepared) Obstacle() (cause, next string) {
	verdict := p.ActionGate
	if denial := verdict.Denial; denial != nil {
		detail := denial.Field
		switch denial.ReasonCode { //nolint:exhaustive // For the rest, the field says enough.
		case vocab.PreflightReasonOrgSourceUnavailable:
			detail = cmp.Or(verdict.OrgRules.Detail, detail)
		case vocab.PreflightReasonTargetAbsolute, vocab.PreflightReasonTargetEscapesProject:
			detail = "it names a path outside the project"
		}
		return fmt.Sprintf("The safety preflight denied it: %s (%s).", denial.ReasonCode, detail), denial.Correction
	}
	if p.ExecutorSelection.ChoiceRequired {
		best := p.ExecutorSelection.Options[0].Profile
		return "An executor must be chosen.",
			fmt.Sprintf("Repeat the command with --executor %s, or another of the options.", best)
	}
	envelope := &verdict.AuthorityEnvelope
	if beyond := gate.Excluded(envelope, vocab.ExclusionReasonOutsidePermissionProfile); len(beyond) > 0 {
		profile := envelope.PermissionProfile
		return fmt.Sprintf("The permission profile %s does not include %s.", profile, codec.Join(beyond)),
			"Choose a wider --permission-profile, or --forbid those actions."
	}
	withheld := codec.Join(verdict.ActionRisk.WithheldActions)
	return "These actions are not approved: " + withheld + ".", "Approve them, or ask for less."
}
