package spec

limits: {
	ApprovalLifetime: {doc: "How long an approval counts. It is worked out on reading, so nothing on disk can widen it.", duration: "1h"}
	BindingStaleAfter: {doc: "When a workspace binding reads as stale. A stale binding still blocks.", duration: "6h"}
}

// What a decision may say of the work, and who may reach it.
#OutcomeClaim: {
	outcome!:    enum.DecisionOutcome
	work_claim!: enum.WorkClaim
	// Only a source that can stop the work may record it.
	enforcing_only: bool | *false
}

tables: OutcomeClaims: {
	doc: "What each decision says of the work. An allow never reads as attempted or completed."
	row: "OutcomeClaim"
	key: "outcome"
	rows: [
		{outcome: "allowed", work_claim: "not_attempted", enforcing_only: true},
		{outcome: "blocked", work_claim: "not_attempted"},
		{outcome: "cancelled", work_claim: "attempted_not_completed"},
		{outcome: "failed", work_claim: "attempted_not_completed"},
		{outcome: "completed", work_claim: "completed"},
	]
}

wordlists: WatchingSources: {
	doc: "The sources of a decision that only watch, and cannot stop the work."
	words: ["plugin_hook_observation", "executor_report", "operator_report"]
}

// The way past one refusal.
#BindingRemedy: {
	reason_code!:     enum.BindingRefusal
	recovery_action!: enum.BindingRecovery
}

tables: BindingRemedies: {
	doc: "The recovery for each refused binding. A stale binding is never released unasked: silence does not show that the work has stopped."
	row: "BindingRemedy"
	key: "reason_code"
	rows: [
		{reason_code: "workspace_already_bound", recovery_action: "wait_or_use_another_workspace"},
		{reason_code: "branch_already_bound", recovery_action: "wait_or_use_another_branch"},
		{reason_code: "binding_not_held", recovery_action: "acquire_first"},
		for reason in ["workspace_binding_stale", "branch_binding_stale", "binding_terms_changed"] {
			reason_code: reason, recovery_action: "release_explicitly"
		},
	]
}

limits: ReadinessStaleAfter: {doc: "How long a fact about a surface counts toward readiness.", duration: "6h"}

// The kinds of claim that one tier of source may back.
#TrustCeiling: {
	tier!: enum.SourceTier
	backs: [...enum.SourceClaimKind]
}

tables: TrustCeilings: {
	doc: "What each tier of source may back. None backs completion: only observation settles that."
	row: "TrustCeiling"
	key: "tier"
	rows: [
		{tier: "upstream_official", backs: ["approach", "finding"]},
		{tier: "practitioner_heuristic", backs: ["approach"]},
		{tier: "unattributed"},
	]
}
