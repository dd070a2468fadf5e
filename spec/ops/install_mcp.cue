package spec

// The arguments that say how a host starts the MCP server.
#MCPLaunchChoice: {
	// The command to run. By default the installed copy of omh, or else `omh`.
	command?: #Path
	// Leave out this machine's paths.
	portable: bool | *false
}

ops: "mcp manifest": {
	summary: "Describe the MCP server and its tools"
	effect:  "read"
	output:  "wrapper"
	result:  "MCPManifest"
	#args: {#MCPLaunchChoice}
	view: {
		title: "The MCP server {name} {version}"
		facts: ["server.command as program", "server.args"]
		tables: [{rows: "tools", columns: ["name", "description"]}]
	}
	examples: ["omh mcp manifest"]
}

ops: "mcp config-recipe": {
	summary: "Print the entry for an MCP host's config"
	effect:  "read"
	output:  "wrapper"
	result:  "MCPRecipe"
	#args: {
		// The host.
		host: enum.MCPHost | *"generic"
		#MCPLaunchChoice
	}
	view: text: "snippet_text"
	examples: ["omh mcp config-recipe --host codex", "omh mcp config-recipe --host cursor --portable"]
}
