package spec

vocab: HomeScope: {
	doc: "Whose homes a command uses."
	members: {
		user:    "The user's own."
		project: "Those in the working directory: ./.omh and ./.hermes."
	}
}

// The flags that every command takes, in any position.
#GlobalFlags: {
	// Print the result as JSON.
	json: bool | *false
	// Print the result as indented JSON.
	pretty: bool | *false
	// The folder where omh keeps its files.
	omh_home?: #Path
	// The folder where Hermes keeps its files.
	hermes_home?: #Path
	// Whose homes to use (a project's are ./.omh and ./.hermes).
	scope: enum.HomeScope | *"user"
}
