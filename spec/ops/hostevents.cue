package spec

import "list"

groups: plugin: "Record and list what Hermes did with the plugin"

// A wrapper's report of a host's event.
#HostReport: {
	// The host's name.
	host!: #Ref
	// The host's session.
	session!: #Ref
	// Whether the event was seen.
	status: enum.SightingStatus | *"observed"
	// Who reports it.
	source: #Ref | *"wrapper"
	// The tool that was called.
	tool?: #Ref
	// What shows it; an observed event needs one.
	evidence_refs: [...#Ref] & list.MaxItems(8) @cli(flag=evidence-ref)
	// A line to keep with it.
	message?: #BareSummary
}

// The argument of a listing of events.
#LatestEvents: {
	// How many to list.
	limit: int & >=1 & <=10000 | *20
}

ops: "plugin observe-host": {
	summary: "Record a plugin event that a wrapper saw"
	doc:     "The plugin records its own load and sessions; this is for what only a wrapper can see."
	effect:  "write"
	output:  "wrapper"
	result:  "PluginObserved"
	#args: {
		// What happened.
		event!: enum.PluginEvent
		#HostReport

		// The hook that was fired.
		hook?: #Ref
	}
	view: {title: "Recorded {observation.event} as {observation.status}", facts: ["observation.host", "observation.session_id", "observation.basis"]}
	examples: ["omh plugin observe-host --host hermes --session s1 --event plugin_load --evidence-ref log:42"]
}

ops: "plugin observations": {
	summary: "List the plugin's latest events in this Hermes home"
	effect:  "read"
	output:  "wrapper"
	result:  "PluginObservations"
	#args: {
		#LatestEvents
	}
	view: {title: "Plugin events", tables: [{rows: "observations", columns: ["recorded_at", "event", "status", "basis", "session_id", "checkpoint.workflow as ended in"]}, {rows: "errors"}], empty: "None is on record."}
	examples: ["omh plugin observations --limit 5"]
}

ops: "mcp observe-host": {
	summary: "Record an MCP host's event that a wrapper saw"
	effect:  "write"
	output:  "wrapper"
	result:  "MCPObserved"
	#args: {
		// What happened.
		event!: enum.MCPEvent
		#HostReport
	}
	view: {title: "Recorded {observation.event} as {observation.status}", facts: ["observation.host", "observation.session_id", "observation.basis"]}
	examples: ["omh mcp observe-host --host codex --session s1 --event host_load --evidence-ref log:42"]
}

ops: "mcp sessions": {
	summary: "List the MCP server's latest events"
	effect:  "read"
	output:  "wrapper"
	result:  "MCPSessions"
	#args: {
		#LatestEvents
	}
	view: {title: "MCP events", tables: [{rows: "sessions", columns: ["recorded_at", "event", "status", "basis", "host"]}, {rows: "errors"}], empty: "None is on record."}
	examples: ["omh mcp sessions"]
}
