package spec

// Commands that hold operations of several areas.
groups: {
	chat:    "Route and answer chat messages, for bots"
	coding:  "Hand coding work to an executor and follow it"
	hermes:  "Plan and compose work for Hermes"
	mcp:     "Serve omh's tools to an MCP host"
	runtime: "Record and inspect runs and their evidence"
}
