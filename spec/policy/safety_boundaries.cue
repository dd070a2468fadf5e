package spec

// How a boundary stands on one lane.
#BoundaryLane: {
	lane!: enum.Lane
	enforced_by: [...string]
	// The test that tries to cross it, where it is enforced.
	test?:      string
	blocked_by: string | *""
	// It is enforced only on a machine that has Landlock.
	needs_sandbox: bool | *false
}

// A safety promise.
#Boundary: {
	id!:         #ID
	statement!:  string
	at_dispatch: bool | *false
	lanes: [...#BoundaryLane]
}

tables: Boundaries: {
	doc: "The safety boundaries."
	row: "Boundary"
	rows: [for name, b in boundaries {
		id: name, statement: b.doc, at_dispatch: b.at_dispatch
		lanes: [for l, _ in vocab.Lane.members {
			lane: l, enforced_by: b[l].enforced_by, blocked_by: b[l].blocked_by, needs_sandbox: b[l].needs_sandbox
			if len(b[l].enforced_by) > 0 {test: b[l].test}
		}]
	}]
}

_notOnFanout: blocked_by: "a_unit_is_given_no_profile_destination_or_question"
_unconfined: blocked_by:  "no_omh_side_constraint_can_bind_a_running_executor_process"
_noIntake: blocked_by:    "no_confirmation_answer_intake_on_this_lane"

// The command line and the plugin share one gate and one journal, so most boundaries stand alike on both.
_shared: {
	_by: [...string]
	cli: enforced_by:    _by
	plugin: enforced_by: _by
}

boundaries: {
	workspace: {
		doc: "An executor works only in the workspace that its handoff holds. Dispatch reserves it; only confinement can keep a running process there."
		cli: _unconfined, plugin: _unconfined
		fanout: {enforced_by: ["core/bindings.Acquire", "host/sandbox.Main", "host/sandbox.Probe"], needs_sandbox: true}
	}
	file: _shared & {
		doc: "A handoff names a bounded number of files, all inside the project."
		_by: ["core/gate.Preflight"]
		fanout: enforced_by: ["core/gate.Preflight"]
	}
	network: _shared & {
		doc: "A handoff may open a pull request or publish only under a permission profile that the caller chose for it."
		_by: ["core/gate.Envelope", "core/gate.CheckEnvelope"], fanout: _notOnFanout
	}
	credential: _shared & {
		doc: "No credential of a known shape goes into a handoff or a stored record."
		_by: ["core/gate.Preflight", "kit/codec.Scrub"]
		fanout: enforced_by: ["core/gate.Preflight", "kit/codec.Scrub"]
	}
	dispatch: _shared & {
		doc: "Only a handoff that the gate cleared is handed out, and only one that may be sent is recorded as dispatched."
		_by: ["core/gate.Decide", "core/gate.Recheck"]
		fanout: enforced_by: ["core/gate.Preflight", "feature/fanout.Recheck"]
	}
	storage_content: _shared & {
		doc: "Records have a closed set of keys, and none holds a message."
		_by: ["kit/codec.Decode", "kit/codec.Scrub"]
		fanout: enforced_by: ["kit/codec.Decode", "kit/codec.Scrub"]
	}
	storage_retention: {
		doc: "Records are kept until someone removes them."
		for lane, _ in vocab.Lane.members {(lane): blocked_by: "nothing_expires_unasked"}
	}
	merge: _shared & {
		doc: "No handoff may merge, and a merge is claimed only with a receipt."
		_by: ["core/gate.Preflight", "core/runs/claims.Admit", "core/runs/claims.Backs"]
		fanout: enforced_by: ["host/git.Repo.SetBranch", "core/runs/claims.Admit"]
	}
	confirmation_arming: _shared & {
		doc: "One request asks at most one question."
		_by: ["core/gate.Decide", "core/gate.Recheck"], fanout: _notOnFanout
	}
	confirmation_answered: {
		doc: "A risky action is withheld until a live approval names it."
		cli: _noIntake, fanout: _noIntake
		plugin: enforced_by: ["core/gate.Decide", "core/gate.Recheck", "feature/chat.Area.SlashOMHApprove"]
	}
	untrusted_input: _shared & {
		doc: "No message, plan or context pack can widen a handoff's authority."
		_by: ["core/gate.Envelope"]
		fanout: enforced_by: ["feature/fanout.Recheck", "feature/fanout.OutOfScope"]
	}
	prohibited_actions: _shared & {
		doc: "A handoff allows nothing beyond its permission profile and its gate's verdict."
		_by: ["core/gate.Envelope", "core/gate.CheckEnvelope"], fanout: _notOnFanout
	}
	evidence_separation: _shared & {
		doc: "Preparing, dispatching, finishing, verifying and merging are separate claims, each after the one before."
		_by: ["core/runs/claims.Admit"]
		fanout: enforced_by: ["core/runs/claims.Admit"]
	}
	profile_revision: _shared & {
		doc:         "Work is dispatched only under the safety rules that it was prepared under."
		at_dispatch: true
		_by: ["core/gate.Recheck"]
		fanout: enforced_by: ["feature/fanout.Recheck"]
	}
	recovery: _shared & {
		doc:         "Risky work is dispatched only once the commit and tree that it starts from are on record."
		at_dispatch: true
		_by: ["core/gate.Anchor", "core/gate.AdmitDispatch"]
		fanout: enforced_by: ["host/git.Repo.Resolve", "host/git.Repo.AddWorktree"]
	}
	start_evidence: _shared & {
		doc: "No dispatch or result is recorded before a start."
		_by: ["core/runs/claims.Admit"]
		fanout: enforced_by: ["core/runs/claims.Admit"]
	}
	review_receipt: _shared & {
		doc: "A review is claimed only with a receipt that names it."
		_by: ["core/runs/claims.Backs", "core/runs/claims.Receipt"]
		fanout: enforced_by: ["core/runs/claims.Backs", "core/runs/claims.Receipt"]
	}
	account_authorization: {
		doc: "The gate names the accounts that work needs. It grants and verifies none."
		for lane, _ in vocab.Lane.members {(lane): blocked_by: "host_owned_consent_flow_is_not_observable_by_omh"}
	}
	data_workspace_root_claim: _shared & {
		doc: "No named file leads out of the project through a link."
		_by: ["core/gate.Outside", "core/gate.Preflight"]
		fanout: enforced_by: ["core/gate.Outside", "core/gate.Preflight"]
	}
	data_prohibited_data_class: {
		doc: "A handoff that is known to carry credentials, personal data or a transcript is denied."
		cli: enforced_by: ["core/gate.Preflight"]
		plugin: blocked_by: "the_tool_is_told_nothing_of_what_a_request_carries"
		fanout: enforced_by: ["core/gate.Preflight"]
	}
	data_declared_destination: _shared & {
		doc: "An action that reaches outside needs a declared destination that the organisation permits."
		_by: ["core/gate.Preflight"], fanout: _notOnFanout
	}
	data_runtime_filesystem_confinement: {
		doc: "A running executor cannot write outside its workspace."
		cli: _unconfined, plugin: _unconfined
		fanout: {enforced_by: ["host/sandbox.Main", "host/sandbox.Probe"], needs_sandbox: true}
	}
	data_runtime_network_confinement: {
		doc: "A running executor cannot reach the network."
		cli: _unconfined, plugin: _unconfined
		fanout: blocked_by: "codex_is_only_asked_to_deny_it_and_claude_code_is_not_limited"
	}
	data_executor_honours_declared_targets: {
		doc: "An executor's work counts only if it changed no file but those that it was given."
		for lane in ["cli", "plugin"] {(lane): blocked_by: "no_omh_side_measurement_observes_whether_an_executor_honoured_its_targets"}
		fanout: enforced_by: ["feature/fanout.OutOfScope"]
	}
}
