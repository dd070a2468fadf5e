package spec

skills: "git-rebase": {
	display:     "omh-git-rebase"
	description: "Rebase a branch, resolve merge conflicts or backport a fix"
	category:    "execution"
	role:        "handoff-guide"
	family:      "delegate_coding_and_ship"
	related: ["verification-gate", "code-review"]
}
