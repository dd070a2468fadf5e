package spec

ops: "host-hook": {
	summary: "Answer one event of Claude Code or Codex"
	doc:     "The plugin that `omh setup --host` installs runs this, with the event on standard input. It never exits 2, which these hosts take as an order to block."
	effect:  "spawn"
	#args: {
		// The host that sent the event.
		host!: enum.AgentHost @cli(arg)
	}
	examples: ["omh host-hook claude-code"]
}
