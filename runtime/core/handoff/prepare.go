// Package handoff turns a request into a handoff for an executor, and follows it to the merge.
//
// ReadTask reads the message once and gives a task that can be stored. Prepare passes a task
// through the gate for one executor. Start records the result as a run, and Attach keeps it
// with a chat session. From there on, use package runs: its journal has the gate prove the
// handoff again at dispatch, and frees the workspace at the result.
package handoff

import (
	"cmp"
	"fmt"
	"slices"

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
	// Executor defaults to the one in the settings, and then to the one last chosen for the task's workflow.
	Executor vocab.Executor
	Source   vocab.Source
	Metadata record.SourceMetadata
	// Lane defaults to the command line.
	Lane vocab.Lane
	// BindsTo is the run or chat session that approvals name. Set it only where a person's answer
	// can be taken: a risky action is then withheld until one names safety.Terms. Prepare again after it.
	BindsTo string
	// InSession says that the handoff will be given to Attach, so that its dispatch is recorded.
	InSession bool

	// Profile defaults to execute_with_gates.
	Profile       vocab.PermissionProfile
	Allow, Forbid []vocab.AuthorityAction
	Destinations  []record.RemoteTarget
	DataClasses   []vocab.DataClass
	// Verbatim says that the caller will put the message itself into the result.
	Verbatim bool
}

// Prepare decides the gate once, records that decision, and builds the handoff if the gate
// cleared it; safety.Handoff returns it. A denial is a result and not an error. A task that
// is not coding work has no gate.
func Prepare(w *env.Writer, req Request) (*record.PreparedCoding, error) {
	chosen, err := settings.Load(w.Home)
	if err != nil {
		return nil, err
	}
	task, executor := req.Task, cmp.Or(req.Executor, chosen.DefaultExecutor)
	p := &record.PreparedCoding{
		Source: cmp.Or(req.Source, vocab.SourceGeneric), SourceMetadata: req.Metadata, Delegation: *task, IsolationPlan: isolationPlan(task),
		WorkOwnerMode: vocab.WorkOwnerModeRetainedHermes, DispatchPolicy: vocab.DispatchPolicyPrepareOnly,
		ExecutorSelection: record.ExecutorSelection{Status: vocab.SelectionStatusRetainedHermes},
		ExecutorReadiness: record.ReadinessBrief{Profile: executor, Status: vocab.ReadinessStatusNotApplicable},
	}
	if task.Action != vocab.DelegationActionDelegate {
		return p, nil
	}
	var remembered vocab.Executor
	if req.Executor == "" && executor == vocab.ExecutorChoose {
		if remembered, err = models.Chosen(w.Home, task.RecommendedWorkflow); err != nil {
			return nil, err
		}
		executor = cmp.Or(remembered, executor)
	}
	p.ExecutorSelection.Remembered, p.ExecutorReadiness.Profile = remembered != "", executor
	known := loadOwners(&w.Reader)
	in, err := gateInput(&w.Reader, req, executor, gate.LoadOrg(w.Home, chosen), known)
	if err != nil {
		return nil, err
	}
	decided := gate.Decide(in)
	follow(p, decided, Executor(executor), known)
	p.HandoffSafetyContract = new(gate.Contract(cmp.Or(req.Lane, vocab.LaneCLI), req.InSession || p.ExecutorHandoff != nil))
	if err := codec.Scrub(p); err != nil {
		return nil, fmt.Errorf("cannot prepare the handoff: %w", err)
	}
	if err := in.Org.Remember(w.Store); err != nil {
		return nil, err
	}
	decision := gate.Decision(decided, executor)
	decision.RequestFingerprint = decisions.Fingerprint(&in.Request)
	return p, decisions.Record(w, decision)
}

func gateInput(r *env.Reader, req Request, executor vocab.Executor, org gate.Org, known *owners) (in gate.Input, err error) {
	task := req.Task
	in = gate.Input{
		Request: record.PreflightRequest{
			Owner: string(executor), ApprovedScope: task.RecommendedWorkflow, MessageContextMode: vocab.MessageContextModeBounded,
			TargetPaths: task.TargetPaths, RemoteTargets: req.Destinations, DataClasses: req.DataClasses, EvidenceClaims: []string{gate.Prepared},
		},
		Authority: gate.Authority{
			Profile: cmp.Or(req.Profile, vocab.PermissionProfileExecuteWithGates), Allow: req.Allow, Forbid: req.Forbid,
			Needs: []vocab.AuthorityAction{vocab.AuthorityActionResearch, vocab.AuthorityActionPlanning, vocab.AuthorityActionExecutorHandoff},
		},
		Org: org, Outside: gate.Outside(task.Workspace, task.TargetPaths), Flagged: task.FlaggedSurfaces, BindsTo: req.BindsTo, Now: r.Now,
	}
	if req.Verbatim {
		in.Request.MessageContextMode, in.Request.RawContentIncluded = vocab.MessageContextModeFull, true
	}
	if taskBrief(task.Kind).Edits {
		in.Authority.Needs = append(in.Authority.Needs, vocab.AuthorityActionRepoEdit)
	}
	if row := Executor(executor); row != nil && row.WorkOwnerMode == vocab.WorkOwnerModeExternalExecutor {
		in.Sendable, in.Account = true, known.account(row)
		in.Authority.Needs = append(in.Authority.Needs, vocab.AuthorityActionExecutorDispatch)
	}
	if req.BindsTo != "" {
		in.Approvals, err = approvals.Of(r.Home, req.BindsTo)
	}
	return in, err
}

// follow fills in all that follows from the gate's verdict. executor is nil while none is chosen.
func follow(p *record.PreparedCoding, gate *record.ActionGate, executor *record.ExecutorRow, known *owners) {
	p.ActionGate, p.Dispatchable = gate, gate.Dispatchable
	if gate.Denial != nil {
		// What was denied is not repeated, and may be of any size.
		p.Delegation.TargetPaths = nil
		return
	}
	if executor != nil {
		p.SelectedExecutorProfile, p.WorkOwnerMode, p.OwnerLane = executor.Profile, executor.WorkOwnerMode, vocab.OwnerLaneMaestro
		if executor.Profile == vocab.ExecutorHermes {
			p.OwnerLane = vocab.OwnerLaneHermesNative
		}
		p.ExecutorReadiness.Status = known.readiness(executor)
	}
	p.CodingOwnerFit = fitReport(needsOf(p), p.SelectedExecutorProfile, known.snapshots, known.now)
	if slices.Contains(gate.Confirmation.ArmedLadders, vocab.ConfirmationLadderExecutorSelection) {
		p.ExecutorReadiness.Status = vocab.ReadinessStatusChoiceRequired
		p.ExecutorSelection = record.ExecutorSelection{Status: vocab.SelectionStatusExecutorChoiceRequired, ChoiceRequired: true, Options: known.rank(p.CodingOwnerFit)}
	}
	if gate.Dispatchable {
		p.DispatchPolicy = vocab.DispatchPolicyAskBeforeDispatch
	}
	if gate.Cleared {
		addHandoff(p, known.snapshots[executor.Profile], known.now)
	}
}
