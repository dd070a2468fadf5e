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
		full_loop:          "Also reach outside the machine."
		custom:             "Only the actions that were listed."
	}
}
