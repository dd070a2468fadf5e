package spec

import "strings"

limits: {
	FailedTestsKept: {doc: "How many failed tests a result names.", value: 20}
	FindingsKept: {doc: "How many findings a status or a comparison lists. One more then stands for the rest.", value: 200}
	KeptComparisons: {doc: "How many runs of the earlier tests are kept for a working tree.", value: 60}
	KeptAcceptances: {doc: "How many accepted findings are kept for a working tree, and how many accepted versions.", value: 2000}
	CrossedRunTimeout: {doc: "How long a check may run in a scratch copy, unless ten times its last duration is longer, or its own timeout shorter.", duration: "10m"}
}

wordlists: TestCheckWords: {
	doc:   "A declared check that omh does not recognise runs tests if its name or command holds one of these words."
	words: strings.Fields("test tests runtests spec specs unit e2e integration suite smoke regression check ci verify")
}

wordlists: OtherCheckWords: {
	doc:   "It runs no tests if its name holds one of these words."
	words: strings.Fields("lint fmt format style types typecheck vet build docs audit deploy")
}

wordlists: TestDataFolders: {
	doc:   "A new source file in a folder of one of these names is data for tests, and no finding."
	words: strings.Fields("testdata fixtures __fixtures__ __snapshots__ snapshots data")
}

wordlists: SkipCalls: {
	doc: "How Python tells a runner to skip a test. More of these in a file of code is a finding."
	words: ["SkipTest", "pytest.skip(", "pytest.xfail(", "importorskip("]
}

wordlists: ToolingExtensions: {
	doc: "The endings of source files that a test run needs just to start. They are left whole when omh makes sure that a scratch copy runs its own code."
	words: [".sh", ".toml", ".mod"]
}
