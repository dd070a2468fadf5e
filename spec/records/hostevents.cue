package spec

import "list"

vocab: PluginEvent: {
	doc: "What a host did with the plugin."
	members: {
		plugin_load:   "It loaded the plugin."
		tool_call:     "It called a tool."
		hook_call:     "It fired a hook."
		status_query:  "It asked for status."
		session_end:   "A session ended."
		plugin_unload: "It unloaded the plugin."
	}
}

vocab: MCPEvent: {
	doc: "What an MCP host did with the server."
	members: {
		host_load:     "It loaded the server."
		session_start: "A session began."
		tool_call:     "It called a tool."
		session_end:   "A session ended."
		host_unload:   "It unloaded the server."
	}
}

vocab: SightingStatus: {
	doc: "Whether a host's event was seen."
	members: {
		observed:     "It was seen to happen."
		not_observed: "It was looked for and not seen."
		blocked:      "Something kept it from happening."
	}
}

// What every record of a host's event holds. It proves that event, and nothing about the work.
#HostSighting: {
	host!:      #Ref
	session_id: #Ref | *""
	status!:    enum.SightingStatus
	observed!:  bool
	basis!:     enum.Basis
	source!:    #Ref
	tool:       #Ref | *""
	evidence_refs: [...#Ref] & list.MaxItems(8)
	message:      #BareSummary | *""
	recorded_at!: #Time
}

// Where a session stood when it ended.
#SessionCheckpoint: {
	// The workflow that was still active.
	workflow?: #ID
	todo!:     #TodoCounts
}

// One event of the plugin in a Hermes home.
#PluginObservation: {
	schema_version!: "omh_plugin_host_observation/v1"
	event!:          enum.PluginEvent
	#HostSighting
	hook: #Ref | *""
	// True for an observed event that shows the plugin in use, as an ending does not.
	native_integration_active!: bool
	checkpoint?:                #SessionCheckpoint
}

// One event of the MCP server.
#MCPSession: {
	schema_version!: "omh_mcp_host_session/v1"
	event!:          enum.MCPEvent
	#HostSighting
}

stores: PluginObservations: {
	doc:    "The plugin's events, one ledger for each Hermes home."
	noun:   "plugin ledger"
	record: "PluginObservation"
	path:   "hosts/plugin/*.jsonl"
}

stores: MCPSessions: {
	doc:    "The MCP server's events, one ledger for each basis."
	noun:   "MCP ledger"
	record: "MCPSession"
	path:   "hosts/mcp/*.jsonl"
}

// A plugin event as it was recorded.
#PluginObserved: {
	observation!: #PluginObservation
}

// An MCP event as it was recorded.
#MCPObserved: {
	observation!: #MCPSession
}

// The plugin's latest events, newest first.
#PluginObservations: {
	schema_version!: "omh_plugin_host_observations/v1"
	observations: [...#PluginObservation]
	errors: [...string]
}

// The MCP server's latest events, newest first.
#MCPSessions: {
	schema_version!: "omh_mcp_host_sessions/v1"
	sessions: [...#MCPSession]
	errors: [...string]
}
