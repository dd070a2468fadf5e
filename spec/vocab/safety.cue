package spec

vocab: AuthorityAction: {
	doc: "Something that a handoff or a loop may be allowed to do."
	members: {
		research:              "Read code and sources."
		planning:              "Write a plan."
		ultragoal_creation:    "Create a goal."
		executor_handoff:      "Prepare a handoff."
		executor_dispatch:     "Send a handoff to its executor."
		repo_edit:             "Change files in the repository."
		pr_creation:           "Open a pull request."
		pr_revision:           "Push to a pull request."
		review_fix_loop:       "Fix what a review found."
		ci_fix_loop:           "Fix what CI found."
		release_note_work:     "Write release notes."
		external_posting_prep: "Draft a post."
		external_posting:      "Publish a post."
		merge:                 "Merge a change."
	}
}

vocab: PermissionProfile: {
	doc: "A named set of allowed actions."
	members: {
		observe_only:       "Read and plan."
		handoff_only:       "Also prepare handoffs."
		execute_with_gates: "Also dispatch and edit, behind the evidence gates."
		full_loop:          "Also open and change pull requests."
		custom:             "Only the actions that were listed."
	}
}

vocab: Lane: {
	doc: "A way by which work reaches an executor. What omh can enforce differs between them."
	members: {
		cli:    "A wrapper or a person calls the omh command."
		plugin: "Hermes calls omh through its plugin."
		fanout: "omh starts the executor itself."
	}
}

vocab: Enforcement: {
	doc: "Whether anything refuses a crossing."
	members: {
		enforced:              "Named code refuses it."
		declared_not_enforced: "It is only stated."
	}
}

vocab: PreflightAxis: {
	doc: "What a preflight rule is about."
	members: {
		input_integrity: "Each field is one short line."
		secrets:         "No credential travels with the request."
		owner:           "Someone owns the work."
		approved_scope:  "The work stays in what was approved."
		raw_context:     "The raw message travels only when that was asked for."
		target_paths:    "The files named are inside the project."
		remote_targets:  "Every reach outside is declared and permitted."
		evidence_claims: "No rule has this axis. A stored denial may name it."
	}
}

vocab: PreflightReason: {
	doc: "Why the preflight denied a request. Each meaning is the correction."
	members: {for byID in _preflightRules {byID}}
}

vocab: RemoteKind: {
	doc: "A kind of place outside this machine."
	members: {
		git_remote:       "A git remote and its pull requests."
		issue_tracker:    "An issue tracker."
		package_registry: "A package registry."
		public_internet:  "Anywhere else."
	}
}

vocab: DataClass: {
	doc: "A kind of data that a handoff carries."
	members: {
		workspace_source:        "The project's code."
		workspace_metadata:      "Facts about the project."
		user_request_text:       "The request itself."
		credential_material:     "Keys, tokens and passwords. Refused."
		personal_data:           "Data about people. Refused."
		conversation_transcript: "A whole conversation. Refused."
	}
}

vocab: OrgRuleState: {
	doc: "Which organisation rules are in force."
	members: {
		not_configured: "No source is set."
		activated:      "Those of the source."
		retained:       "The last attested ones, because the source's tag does not verify."
		unavailable:    "None can be trusted, so every request is denied."
	}
}

vocab: AttestationState: {
	doc: "Whether the tag over the organisation rules verifies."
	members: {
		not_required: "No key is set."
		valid:        "It does."
		missing:      "There is no tag."
		invalid:      "The tag is for other bytes or another key."
		unverifiable: "The key or the source cannot be read."
	}
}

vocab: ExclusionReason: {
	doc: "Why an action that was wanted is not allowed."
	members: {
		narrowed_by_request:        "The caller forbade it."
		outside_permission_profile: "The permission profile does not include it."
		safety_preflight_denied:    "The request was denied."
		withheld_pending_approval:  "No live approval names it."
	}
}

vocab: RiskClass: {
	doc: "A kind of risky act. A deletion counts as the write, and an identity change as the external mutation, that performs it."
	members: {
		broad_write:       "Changing more files than a person can read off the request."
		external_mutation: "Opening or changing a pull request."
		publication:       "Publishing a post."
	}
}

vocab: RiskLevel: {
	doc: "How risky the allowed actions are."
	members: {
		none:     "No risky class is present."
		elevated: "The risk stays on this machine."
		high:     "It reaches outside."
	}
}

vocab: GateDecision: {
	doc: "An answer of the gate."
	members: {
		allow: "Go ahead."
		ask:   "A person must answer first."
		deny:  "Refused."
	}
}

vocab: ConfirmationLadder: {
	doc: "The questions that the gate can ask, in the order in which they win."
	members: {
		executor_selection:    "Who should do the work?"
		permission_profile:    "May the work have more authority?"
		risky_action:          "Is this risky act approved?"
		operator_confirmation: "Send it now?"
	}
}

vocab: AccountState: {
	doc: "What is known here about access to an account."
	members: {
		not_checked:             "omh knows of no sign to look for."
		missing:                 "No sign of a login was found."
		"authorized-unverified": "There is a sign of a login, and nothing has tried it."
		"observed-ready":        "There is a sign of a login, and the program answered a recent probe."
		expired:                 "The last probe is too old to count."
	}
}
