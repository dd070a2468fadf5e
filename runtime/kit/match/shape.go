package match

// shapes name kinds of material by marks that words alone would miss. The name is also the cue that is shown.
var shapes = [...]struct {
	name  string
	marks []string
}{
	{"traceback", []string{
		"traceback (most", "\n\tat ", "  at ", "goroutine ", "\", line ",
		"panicked at", "exception in thread", "stack trace:",
	}},
	{"error message", []string{"error:", "exception:", "error]", "error[", "panic:", "fatal:", "errno", "uncaught "}},
	{"build output", []string{
		"npm err", "error ts", "error[e", "make: ***", "exit code", "build failed", "undefined reference", "ld: ",
	}},
	{"native crash", []string{"sigsegv", "sigabrt", "core dumped", "sanitizer:", "0xc0000", "exc_bad_access", "#0 0x"}},
	{"diff", []string{"diff --git", "\n@@ ", "\n+++ ", "\n+ "}},
	{"code", []string{"```", "()", "=>", "->", "::", "{\n", ");", "=="}},
	{"identifier", []string{"_", "`", " --"}},
	{"source file", []string{".py", ".js", ".ts", ".go", ".rs", ".java", ".rb", ".cpp", ".php", "src/"}},
	{"data file", []string{".csv", ".xlsx", ".tsv", ".parquet"}},
	{"link", []string{"http://", "https://"}},
	{"pull request link", []string{"/pull/", "/merge_requests/"}},
	{"bug report", []string{
		"steps to reproduce", "to reproduce", "expected behavio", "actual behavio", "describe the bug", "[bug]", "bug:",
	}},
	{"feature request", []string{"feature request", "describe the solution", "[feature", "feat:", "[enhancement"}},
	{"question", []string{"?"}},
}

// shapesOf names the shapes in normalised text.
func shapesOf(text string) []string {
	var names []string
	for _, shape := range shapes {
		if at, _ := indexAny(text, shape.marks); at >= 0 {
			names = append(names, shape.name)
		}
	}
	return names
}
