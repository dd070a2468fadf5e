package spec

// A workflow name that people may call and omh does not have.
#DroppedName: {
	// The name, then its other spellings.
	names: [...#ID]
	// One line saying what to use.
	answer!: #Summary
}

tables: DroppedNames: {
	doc:     "The names that get an answer in place of a workflow."
	row:     "DroppedName"
	package: "catalog"
	rows: [
		{names: ["award-bar-score"], answer: "use \(_skill["visual-qa"]) to judge a site's design"},
		{names: ["rust"], answer: "use \(_skill.implement) for a Rust change, or \(_skill["native-debugging"]) for a crash"},
		{names: ["model-optimization"], answer: "use \(_skill["model-setup"]) to choose models, and \(_skill["agent-evaluation"]) to compare them"},
		{names: ["buzz"], answer: "use `hermes gateway setup` to connect a chat platform"},
		{names: ["voice-operator", "voice-input"], answer: "just say what you want: dictated requests are routed like typed ones"},
		{names: ["browser-operator", "browser"], answer: "ask Hermes directly: it has its own browser tools"},
		{names: ["workspace-file-operator", "files"], answer: "ask Hermes directly: it has its own file tools"},
		{names: ["command-operator", "terminal"], answer: "ask Hermes directly: it has its own terminal tool and approvals"},
		{names: ["physical-device-readiness"], answer: "use \(_skill["toolbelt-readiness"]) to check the connection, and follow the device's safety manual"},
		{names: ["achievements"], answer: "use \(_skill["agent-ops-review"]) to see what your agents have done"},
	]
}
