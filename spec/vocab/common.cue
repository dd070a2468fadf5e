package spec

vocab: Source: {
	doc: "Where a message came from."
	members: {
		generic:  "Any other caller."
		discord:  "A Discord bot."
		slack:    "A Slack app."
		telegram: "A Telegram bot."
		hermes:   "Hermes itself."
		github:   "A GitHub event."
	}
}

vocab: Executor: {
	doc: "Who does the coding work."
	members: {
		choose:        "Not decided: ask each time."
		codex:         "The Codex CLI."
		"claude-code": "Claude Code."
		generic:       "Any agent that takes a prompt."
		hermes:        "Hermes' own tools and subagents."
		"omx-runtime": "The oh-my-codex runtime."
		"omo-runtime": "The oh-my-openagent runtime."
		"omc-runtime": "The oh-my-claudecode runtime."
	}
}

vocab: TerminalResult: {
	doc: "How observed work ended. The four are different claims and are never merged."
	members: {
		completed: "It reached its end."
		blocked:   "Something outside the work is in the way."
		failed:    "It ran and did not work."
		cancelled: "It was stopped before it reached an answer."
	}
}

vocab: Basis: {
	doc: "How an observation is known, strongest first."
	members: {
		measured:      "omh ran the command itself and saw it end."
		host_observed: "The plugin saw Hermes' own tool result."
		reported:      "A wrapper or an operator said so."
	}
}
