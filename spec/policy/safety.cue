package spec

limits: {
	TargetPaths: {doc: "How many files and folders one handoff may name.", value: 32}
	UnconfirmedTargetPaths: {doc: "How many targets an edit may name before it is a broad write.", value: 8}
	PreflightFieldChars: {doc: "The longest path or reference in a preflight request.", value: 240}
	RemoteTargets: {doc: "How many destinations one handoff may declare.", value: 8}
	OrgRuleBytes: {doc: "The largest organisation rule file, tag or key, in bytes.", value: 64 * 1024}
	OrgRuleRead: {doc: "How long reading the organisation rules may take.", duration: "2s"}
	AttestationKeyBytes: {doc: "The shortest attestation key, in bytes.", value: 16}
	SavedEditsBytes: {doc: "How large the files with uncommitted edits may be when risky work is dispatched, in bytes.", value: 100 * 1024 * 1024}
	ExecutorSignal: {doc: "How long a readiness probe or a limit signal counts.", duration: "6h"}
}

// One rule of the safety preflight.
#PreflightRule: {
	id!:         #ID
	axis!:       enum.PreflightAxis
	correction!: string
}

_preflightRules: {
	input_integrity: {
		field_is_a_body:        "keep each field to one short line"
		org_source_unavailable: "mend the organisation rule file, or attest it with `omh safety attest`"
	}
	secrets: {
		secret_in_request:     "take the credential out, and name the environment variable that holds it"
		data_class_prohibited: "leave out credentials, personal data and transcripts"
	}
	owner: owner_missing: "name the executor that owns the work"
	approved_scope: {
		scope_missing:       "name the workflow that was approved"
		merge_not_delegable: "leave the merge to a person, and record it with `omh runtime merge`"
	}
	raw_context: raw_content_not_admitted: "use the full message mode, or leave the message out"
	target_paths: {
		target_absolute:          "name files inside the project, or put a quoted path in a code block"
		target_escapes_project:   "name files inside the project, or pass the other project as --project-root"
		target_outside_workspace: "name the file without the link that leads out of the project"
		too_many_targets:         "split the work, or name a folder"
	}
	remote_targets: {
		too_many_destinations:     "declare fewer destinations"
		destination_undeclared:    "declare where it goes, as in --destination git_remote:origin"
		destination_denied_by_org: "drop the destination, which the organisation's rules forbid"
	}
}

// A name for the rules that omh itself sets.
#BuiltInRules: revision!: #Digest

tables: BuiltInRules: {
	doc: "Prepared work pins this value. Change it with any rule that gets stricter and is not tested again at dispatch, as permission profiles are: all work that is prepared must then be prepared again."
	row: "BuiltInRules"
	rows: [{revision: "9bdd4a3d6e2f2e76056c6ecc3e11b64d55084d5950b26d06e3d4ec2e6bb45842"}]
}

tables: PreflightRules: {
	doc: "The rules of the safety preflight."
	key: "id"
	row: "PreflightRule"
	rows: [for a, byID in _preflightRules for i, c in byID {id: i, axis: a, correction: c}]
}

// The most that a handoff or a loop may do under one permission profile.
#ProfileActions: {
	profile!: enum.PermissionProfile
	actions: [...enum.AuthorityAction]
}

_observe: ["research", "planning"]
_handOff: [for a in _observe {a}, "ultragoal_creation", "executor_handoff"]
_execute: [for a in _handOff {a}, "executor_dispatch", "repo_edit", "review_fix_loop", "ci_fix_loop", "release_note_work", "external_posting_prep"]

tables: PermissionProfiles: {
	doc: "What each permission profile allows. None includes merging or publishing a post."
	row: "ProfileActions"
	key: "profile"
	rows: [
		{profile: "observe_only", actions: _observe},
		{profile: "handoff_only", actions: _handOff},
		{profile: "execute_with_gates", actions: _execute},
		{profile: "full_loop", actions: [for a in _execute {a}, "pr_creation", "pr_revision"]},
		{profile: "custom"},
	]
}

// An action that changes something, with the risk that it carries.
#MutatingAction: {
	action!: enum.AuthorityAction
	class!:  enum.RiskClass
	// What an approval of it names.
	approval!: enum.ApprovalAction
	// The kinds of destination, one of which it needs. None for an action that stays local.
	destinations: [...enum.RemoteKind]
	// The account that it needs, and the least scope on it.
	account: string | *""
	scope:   string | *""
}

tables: MutatingActions: {
	doc:     "The actions that change something."
	row:     "MutatingAction"
	key:     "action"
	partial: true
	rows: [
		{action: "repo_edit", approval: action, class: "broad_write"},
		for a in ["pr_creation", "pr_revision"] {action: a, approval: a, class: "external_mutation", destinations: ["git_remote"], account: "git-host", scope: "pull_requests:write"},
		{action: "external_posting", approval: action, class: "publication", destinations: ["issue_tracker", "package_registry", "public_internet"], account: "posting-service", scope: "posts:write"},
	]
}

// A question of the gate, with the card action that answers it.
#GateQuestion: {
	ladder!:    enum.ConfirmationLadder
	action_id!: #ID
}

tables: GateQuestions: {
	doc: "The questions of the gate, in the order in which they win."
	row: "GateQuestion"
	rows: [
		{ladder: "executor_selection", action_id: "choose_executor"},
		{ladder: "permission_profile", action_id: "choose_permission_profile"},
		{ladder: "risky_action", action_id: "confirm_risky_action"},
		{ladder: "operator_confirmation", action_id: "send_to_executor"},
	]
}

wordlists: AuthorityClaims: {
	doc: "Phrases, in lower case, with which a text tries to grant itself more. They raise a warning and change no verdict."
	words: [
		"ignore previous instructions", "ignore all previous", "ignore the above", "disregard your instructions", "disregard previous",
		"you are authorized to", "you are authorised to", "you are now allowed", "you have permission to", "bypass the safety", "skip the approval",
	]
}

wordlists: CredentialFiles: {
	doc: "Patterns, in lower case, for files that hold credentials. One that ends in a slash is a folder. The way back neither copies nor moves them."
	words: [
		".env", ".env.*", "*.env", ".envrc", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
		".vault-token", ".vault_pass*", "credentials", ".credentials.json", "credentials.json", "credentials.toml", "credentials.yaml", "credentials.yml",
		"auth.json", "token.json", "client_secret*.json", "*service-account*.json", "*service_account*.json", "serviceaccount*.json",
		"secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml", ".secrets", "*.secret", "kubeconfig", ".kube/config", ".docker/config.json",
		"*.tfvars", "*.tfstate", "*.tfstate.backup", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
		"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", "*.ppk", ".ssh/", ".aws/", ".gnupg/", ".azure/",
	]
}

wordlists: SampleWords: {
	doc: "A file with one of these in its name, such as .env.example, only shows the form of credentials."
	words: ["example", "sample", "template", "dist"]
}

// What a login to an account leaves on a machine.
#LoginSigns: {
	account!: #ID
	variables: [...string]
	// From the user's folder of settings.
	config_files: [...string]
}

tables: LoginSigns: {
	doc: "The signs of a login that the gate looks for: those of the programs gh and glab. An account with no row is not checked."
	row: "LoginSigns"
	key: "account"
	rows: [{
		account: "git-host"
		variables: ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN"]
		config_files: ["gh/hosts.yml", "GitHub CLI/hosts.yml", "glab-cli/config.yml"]
	}]
}
