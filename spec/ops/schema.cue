package spec

// A JSON Schema, or the list of formats that have one.
#SchemaDocument: {
	// The schema, as JSON text.
	schema?: string
	formats?: [...string]
}

ops: schema: {
	summary: "Print the JSON Schema of a format"
	effect:  "read"
	result:  "SchemaDocument"
	#args: {
		// A schema_version such as workflow_state/v1; without one, the formats are listed.
		format?: #Key @cli(arg)
	}
	view: {text: "schema", tables: [{rows: "formats"}]}
	examples: ["omh schema workflow_state/v1"]
}
