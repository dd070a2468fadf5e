package spec

vocab: ApprovalDecision: {
	doc: "A person's answer to a confirmation."
	members: {
		granted: "Yes."
		denied:  "No."
		revoked: "An earlier yes is taken back."
	}
}

vocab: ApprovalAction: {
	doc: "What can be approved."
	members: {
		executor_dispatch: "Send a handoff to its executor."
		repo_edit:         "Change files in the repository."
		pr_creation:       "Open a pull request."
		pr_revision:       "Push to a pull request."
		merge:             "Merge a change."
		external_posting:  "Publish a post."
	}
}

vocab: ApprovalScope: {
	doc: "What kind of thing an approval is limited to."
	members: {
		executor_profile:   "One executor."
		filesystem_path:    "One path, and nothing below it."
		network_endpoint:   "One endpoint."
		permission_profile: "One permission profile."
		tool:               "One tool."
	}
}

vocab: ApprovalRefusal: {
	doc: "Why no approval covers a request."
	members: {
		run_not_approved:             "The approval is for other work."
		owner_not_approved:           "The approval is for another owner."
		action_not_approved:          "The approval is for another action."
		scope_not_approved:           "The approval is for another scope."
		safety_revision_not_approved: "The safety rules have changed since it was approved."
		approval_absent:              "Nobody has approved it."
		approval_expired:             "The approval is too old."
		approval_revoked:             "The approval was taken back."
		approval_superseded:          "A later answer replaced the approval."
		approval_denied:              "The answer was no."
	}
}

vocab: DecisionSource: {
	doc: "What reached a decision."
	members: {
		safety_preflight:        "The safety preflight."
		action_gate:             "The action gate."
		approval_gate:           "The test of an approval."
		runtime_claim_gate:      "The order of a run's steps."
		plugin_hook_observation: "A plugin hook, whose request Hermes may or may not have honoured."
		executor_report:         "An executor's own account."
		operator_report:         "An operator's own account."
	}
}

vocab: DecisionOutcome: {
	doc: "What was decided about a request."
	members: {
		allowed: "It may go ahead. That does not say that it did."
		vocab.TerminalResult.members
	}
}

vocab: WorkClaim: {
	doc: "What a decision says about the work itself."
	members: {
		not_attempted:           "Nothing was tried."
		attempted_not_completed: "It was tried and did not complete."
		completed:               "It completed."
	}
}

vocab: DecisionRecovery: {
	doc: "The way past a block."
	members: {
		declare_missing_field:     "State what the request left out."
		remove_prohibited_content: "Take the prohibited content out of the request."
		narrow_declared_scope:     "Ask for less."
		request_approval:          "Ask a person to approve it."
		record_observed_evidence:  "Record the evidence that is missing."
		choose_executor:           "Choose who does the work."
		no_recovery_available:     "There is nothing to do."
	}
}

vocab: BindingState: {
	doc: "Whether a workspace is reserved."
	members: {
		held:     "One handoff has it."
		released: "It is free."
	}
}

vocab: ReleaseCondition: {
	doc: "Why a workspace is released."
	members: {
		observed_terminal_state: "Its holder's work ended. Only the holder may say so."
		explicit_safe_release:   "Someone made sure that nothing works there. Anyone may say so."
	}
}

vocab: BindingOutcome: {
	doc: "What became of a request to bind or release a workspace."
	members: {
		acquired:         "It is now held."
		already_held:     "The same handoff held it already."
		released:         "It is now free."
		already_released: "It was free already."
		refused:          "Nothing changed."
		unbound:          "It has never been held."
	}
}

vocab: BindingRefusal: {
	doc: "Why a workspace was not bound or released."
	members: {
		workspace_already_bound: "Another handoff holds this workspace"
		workspace_binding_stale: "Another handoff holds this workspace and has been silent for hours"
		branch_already_bound:    "Another workspace holds this branch"
		branch_binding_stale:    "Another workspace holds this branch and has been silent for hours"
		binding_terms_changed:   "This handoff holds the workspace under another owner, branch or base"
		binding_not_held:        "Nothing holds this workspace"
	}
}

vocab: BindingRecovery: {
	doc: "The way past a refused binding."
	members: {
		wait_or_use_another_workspace: "wait for it to end, or work in another worktree"
		wait_or_use_another_branch:    "wait for it to end, or work on another branch"
		release_explicitly:            "make sure that nothing works there, then release it"
		acquire_first:                 "there is nothing to release"
	}
}

vocab: ActionReadiness: {
	doc: "Whether an external action can be done now. Each meaning is the next step."
	members: {
		ready:        "Go ahead; it was seen to work recently, which is no promise."
		blocked:      "Clear what is blocking the surface, then ask again."
		not_observed: "Have the host record a use of the surface, then ask again."
		stale:        "Use the surface again, so that there is a recent record."
		failed:       "Find out why it failed before trying again."
	}
}

vocab: ReadinessTier: {
	doc: "The strongest kind of fact on record about a surface, weakest first."
	members: {
		none:            "Nothing is on record."
		stale:           "What is on record is too old."
		host_observed:   "A host loaded it."
		usable_observed: "A host used it."
		used:            "A receipt shows this very outcome succeeding."
	}
}

vocab: SourceTier: {
	doc: "What kind of source stands behind a claim that omh never observed."
	members: {
		upstream_official:      "Primary material, or what the maintainers published."
		practitioner_heuristic: "A named person's account of what works for them."
		unattributed:           "No source that can be named."
	}
}

vocab: SourceClaimKind: {
	doc: "What a claim is used for, weakest first."
	members: {
		approach:   "It informs a plan."
		finding:    "It enters a report as established."
		completion: "It says that work is done."
	}
}

vocab: RetentionKind: {
	doc: "What gc can remove."
	members: {
		chat_session:       "A chat session, with its approvals."
		run:                "A run, with its journal."
		saved_edits:        "Uncommitted edits that were saved for the way back."
		working_tree:       "What is kept about a working tree that is gone."
		hermes_plan:        "A revision of a plan."
		plan_variant:       "A variant of a plan."
		operation_artifact: "A revision of a work card."
		skill_draft:        "A draft of a skill."
	}
}

vocab: KeptState: {
	doc: "Where something that gc looks at stands, if it is not a run or a chat session."
	members: {
		current:    "It is the latest revision."
		superseded: "A later revision replaced it."
		deleted:    "Its working tree is gone."
		saved:      "It holds edits for the way back."
	}
}

vocab: LogLevel: {
	doc: "Whether a line of a journal tells of a setback."
	members: {
		info:    "It does not."
		warning: "It does."
	}
}
