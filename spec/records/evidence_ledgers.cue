package spec

// The five things that an approval binds. Each must be equal: nothing is matched by prefix or containment.
#ApprovalTerms: {
	// The work that was asked about, such as a chat session.
	run_id!:                  #Ref
	owner!:                   #ID
	approved_action!:         enum.ApprovalAction
	scope_class!:             enum.ApprovalScope
	scope_ref!:               #Key
	safety_profile_revision!: #Digest
}

// A person's answer to one confirmation. It shows consent, and never that anything ran.
#ApprovalReceipt: {
	schema_version!: "approval_receipt/v1"
	receipt_id!:     #ID
	// Names the question: every term but the revision.
	approval_id!: #ID
	#ApprovalTerms
	decision!:               enum.ApprovalDecision
	decided_at!:             #Time
	supersedes_receipt_ref?: #ID
}

// One decision about one request. It has no free text, so it cannot name what was blocked.
#BlockedWork: {
	schema_version!: "blocked_work_record/v1"
	record_id!:      #ID
	decided_at!:     #Time
	// Absent when the decision came before any run.
	run_id?: #ID
	source!: enum.DecisionSource
	// Whether the source could stop the work.
	enforced!:   bool
	outcome!:    enum.DecisionOutcome
	work_claim!: enum.WorkClaim
	// A member of the source's own vocabulary of reasons.
	reason_code?: #ID
	recovery?:    enum.DecisionRecovery
	owner?:       enum.Executor
	// A digest of which fields the request had. No text of the caller's goes into it.
	request_fingerprint!:     #Digest
	safety_profile_revision?: #Digest
	supersedes_record_ref?:   #ID
}

rules: BlockedWork: [
	{when: "outcome", is: ["blocked"], requires: ["reason_code", "recovery"]},
	for row in tables.OutcomeClaims.rows {
		when: "outcome", is: [row.outcome], equals: work_claim: row.work_claim
		if row.enforcing_only != _|_ {requires: ["enforced"]}
	},
	{when: "source", is: wordlists.WatchingSources.words, forbids: ["enforced"]},
]

// The reservation of one workspace and one branch for one handoff. It shows ownership, and never that anything ran.
#WorkspaceBinding: {
	schema_version!: "workspace_binding_guard/v1"
	record_id!:      #ID
	recorded_at!:    #Time
	state!:          enum.BindingState
	// A digest of the canonical path, which is itself never stored.
	workspace_ref!:  #Digest
	repository_ref?: #Digest
	branch_ref?:     #Ref
	// The run that holds it.
	handoff_ref!:            #Ref
	owner!:                  #ID
	base_revision?:          #Ref
	release_condition?:      enum.ReleaseCondition
	supersedes_binding_ref?: #ID
}

rules: WorkspaceBinding: [
	{when: "state", is: ["held"], forbids: ["release_condition"]},
	{when: "state", is: ["released"], requires: ["release_condition"]},
]

// The answer to a request to bind or release a workspace.
#BindingVerdict: {
	outcome!:         enum.BindingOutcome
	reason_code?:     enum.BindingRefusal
	recovery_action?: enum.BindingRecovery
	// The cause and the next step, in words.
	recovery?: string
	// The binding that was made or ended, or that is in the way.
	binding?: #WorkspaceBinding
}

stores: {
	ApprovalReceipts: {
		doc:    "Approvals, one ledger for each run or chat session."
		noun:   "approval ledger"
		record: "ApprovalReceipt"
		path:   "runtime/journal/approval_receipts/*.jsonl"
	}
	BlockedWorkRecords: {
		doc:    "Decisions, one ledger for each run, or for each shape of request that had none."
		noun:   "decision ledger"
		record: "BlockedWork"
		path:   "runtime/journal/blocked_work_records/*.jsonl"
	}
	WorkspaceBindings: {
		doc:    "Every workspace binding and release."
		noun:   "binding ledger"
		record: "WorkspaceBinding"
		path:   "runtime/journal/workspace_bindings.jsonl"
	}
}
