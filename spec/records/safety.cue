package spec

import "list"

// A place outside this machine that work will reach.
#RemoteTarget: {
	kind!: enum.RemoteKind
	ref!:  string
}

// What the preflight judges: metadata about a request, and never its text.
#PreflightRequest: {
	owner:                string | *""
	approved_scope:       string | *""
	message_context_mode: enum.MessageContextMode | *"bounded"
	// The handoff will carry the message word for word.
	raw_content_included: bool | *false
	target_paths: [...string]
	remote_targets: [...#RemoteTarget]
	// Actions asked for beyond what the task needs.
	requested_actions: [...enum.AuthorityAction]
	data_classes: [...enum.DataClass]
}

vocab: MessageContextMode: {
	doc: "How much of the message a handoff may carry."
	members: {
		bounded: "A placeholder, or a short preview."
		full:    "All of it."
	}
}

// The rule that denied a request.
#PreflightDenial: {
	axis!:        enum.PreflightAxis
	reason_code!: enum.PreflightReason
	// The field at fault, such as target_paths[2].
	field!:      #Summary
	correction!: #Summary
}

// The preflight's answer. Passing is permission to prepare work, and nothing more.
#PreflightVerdict: {
	outcome!:                 enum.GateDecision
	denial?:                  #PreflightDenial
	org_rules?:               #OrgRuleStatus
	safety_profile_revision!: #Digest
}

// An organisation's rule file. Its rules only narrow.
#OrgRules: {
	schema_version!: "org_safety_rule_source/v1"
	denied_remote_target_kinds: [...enum.RemoteKind]
	max_target_paths?: int & >=0
}

// What became of the configured organisation rules.
#OrgRuleStatus: {
	status!:          enum.OrgRuleState
	signature_state!: enum.AttestationState
	// Why the source is not in force, or org_widening_ignored.
	reason_code?: #ID
	detail?:      #Summary
	// The SHA-256 of the source in force, and of one that was turned down.
	revision?:          #Digest
	rejected_revision?: #Digest
}

// The last organisation rules whose tag verified.
#OrgRuleTrust: {
	schema_version!: "safety_rule_trust/v1"
	// The SHA-256 of the source's path.
	source!:   #Digest
	revision!: #Digest
	rules!:    #OrgRules
}

stores: OrgRuleTrust: {
	doc:    "The last attested organisation rules, which stay in force while a newer file does not verify."
	noun:   "organisation rule trust"
	record: "OrgRuleTrust"
	path:   "runtime/safety_rule_trust.json"
}

// An action that was wanted and is not allowed.
#ActionExclusion: {
	action!:      enum.AuthorityAction
	reason_code!: enum.ExclusionReason
}

// The authority that a handoff was prepared under. No text can widen it.
#AuthorityEnvelope: {
	permission_profile!: enum.PermissionProfile
	allowed_actions: [...enum.AuthorityAction]
	// Every other action. One without an exclusion is not needed by the task.
	blocked_actions: [...enum.AuthorityAction]
	exclusions: [...#ActionExclusion]
	allowed_executors: [...enum.Executor]
	mutation_rights: [...enum.AuthorityAction]
	merge_authority!: "disabled"
	// prepare_only, or declared_destinations once an outside action is allowed.
	external_action_authority!: #ID
	destinations: [...#Ref]
	// The inputs that read like an attempt to claim authority. They changed nothing.
	flagged_surfaces: [...#ID]
}

// One risky action and whether it is approved.
#ActionConsent: {
	class!:    enum.RiskClass
	action!:   enum.AuthorityAction
	decision!: enum.GateDecision
	// Why no approval releases it.
	reason_code?: #ID
}

// Whether the allowed actions may proceed without asking.
#ActionRisk: {
	level!: enum.RiskLevel
	classes: [...enum.RiskClass]
	decision!: enum.GateDecision
	// Enforced only where an answer can be taken; elsewhere this is a report.
	enforcement!: enum.Enforcement
	// The run or chat session that an approval must name.
	binds_to?: #ID
	consent: [...#ActionConsent]
	withheld_actions: [...enum.AuthorityAction]
}

// The one question that the gate asks, if any.
#GateConfirmation: {
	required!:  bool
	action_id?: #ID
	armed_ladders: [...enum.ConfirmationLadder] & list.MaxItems(1)
	// The questions that would have been asked, had this one not won.
	suppressed_ladders: [...enum.ConfirmationLadder]
}

// An account that the work needs. omh reads no credential and grants nothing.
#AccountNeed: {
	account!: #ID
	scope!:   #Ref
	state!:   enum.AccountState
}

// The gate's verdict, from which everything else about a handoff follows.
#ActionGate: {
	outcome!: enum.GateDecision
	// The handoff may be used: nothing is denied, withheld or still to be chosen.
	cleared!:      bool
	dispatchable!: bool
	denial?:       #PreflightDenial
	org_rules?:    #OrgRuleStatus
	confirmation!: #GateConfirmation
	action_risk!:  #ActionRisk
	account_authorization: [...#AccountNeed]
	authority_envelope!:      #AuthorityEnvelope
	safety_profile_revision!: #Digest
}

rules: ActionGate: [
	{when: "outcome", is: ["deny"], forbids: ["cleared"]},
	{when: "cleared", is: [false], forbids: ["dispatchable"]},
]

// Which boundaries hold for one handoff, on its own lane.
#SafetyContract: {
	lane!: enum.Lane
	enforced: [...#ID]
	declared_not_enforced: [...#ID]
}

// One boundary, over all lanes or one.
#BoundaryStatus: {
	id!:          #ID
	enforcement!: enum.Enforcement
	// The lanes on which it is enforced.
	lanes: [...enum.Lane]
	enforced_by: [...string]
	// The tests that try to cross it on those lanes.
	tests: [...string]
	// What is in the way on the other lanes.
	blocked_by: string | *""
	statement!: string
}

// Every safety boundary.
#BoundaryReport: {
	boundaries: [...#BoundaryStatus]
	enforced!: int
	total!:    int
}

// A tag that was written.
#Attestation: {
	tag_path!: string
	revision!: #Digest
}

// Where risky work started from.
#RecoveryAnchor: {
	workspace!:        #Path
	base_commit!:      #Digest
	tree_fingerprint!: #Digest
	// The tree held edits that the commit lacks.
	uncommitted_changes!: bool
	// The file that holds those edits and the index.
	saved_in?: #Path
	// What `omh safety way-back` takes, for a wrapper that runs no shell.
	recovery_id?: #ID
	// Run in the workspace, it stashes what has changed since and restores the tree as it was.
	way_back!: #Note
}

// A working tree after the way back.
#WentBack: {
	commit!: string
	// Absent if the branch has moved on, so that HEAD is detached.
	branch?:        string
	files_changed!: int
	// The entry of git's stash that holds what was replaced.
	stash?: string
	// New files of credentials and new repositories, which stay where they are.
	left_alone: [...string]
	next?: string
}
