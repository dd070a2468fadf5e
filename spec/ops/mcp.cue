package spec

ops: "mcp serve": {
	summary: "Serve omh_status, omh_recommend and omh_probe over standard input and output"
	doc:     "An MCP host starts this itself; `omh mcp config-recipe` prints its entry. The server ends when its input does."
	effect:  "write"
	examples: ["omh mcp serve"]
}
