package spec

limits: {
	FailedTestsKept: {doc: "How many failed tests a result names.", value: 20}
}
