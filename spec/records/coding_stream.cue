package spec

// What an executor said that it used. A figure that it did not report is absent, never zero.
#ExecutorUsage: {
	// All input, the cached part included.
	input_tokens?:        int & >=0
	cached_input_tokens?: int & >=0
	output_tokens?:       int & >=0
	cost_usd?:            number & >=0
}

limits: {
	StreamStringBytes: {doc: "How much of each string in an executor's event is read, in bytes.", value: 4096}
	StreamLineBytes: {doc: "The largest executor event that is read once its strings are shortened, in bytes.", value: 1024 * 1024}
}
