package verdict

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/markdown"
)

// receiptFindings is how many findings a receipt lists.
const receiptFindings = 10

// Receipt is a verdict as a short piece of Markdown, for a pull request. The proof may be nil.
func Receipt(status *record.VerifyStatus, proof *record.VerifyProof) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }

	title := strings.ReplaceAll(string(status.State), "_", " ")
	if proof != nil && proof.ChecksPassed {
		title += ", " + proofTitle(proof.Proof)
	}
	line("### omh: %s\n", title)
	commands := status.Commands
	if status.State != vocab.VerifyStateVerified && status.State != vocab.VerifyStateNeedsReview {
		line("- %s", markdown.Escape(status.Reason))
		// The reason has said how these ended.
		commands = filter(commands, func(r record.CommandResult) bool {
			return !strings.Contains(status.Reason, "`"+r.Command+"`")
		})
	}
	for _, result := range commands {
		counts := ""
		if result.Tests != nil && passed(result) {
			counts = " (" + describeCounts(result.Tests) + ")"
		}
		line("- %s %s%s", codeSpan(result.Command), strings.ReplaceAll(string(result.Outcome), "_", " "), counts)
	}
	if status.State == vocab.VerifyStatePartial && status.NextAction != "" {
		line("- Next: %s", markdown.Escape(status.NextAction))
	}
	switch {
	case len(status.Findings) > 0:
		line("- Tests that need review:")
		for _, f := range status.Findings[:min(len(status.Findings), receiptFindings)] {
			line("  - %s", markdown.Escape(f.Summary))
		}
		if more := len(status.Findings) - receiptFindings; more > 0 {
			line("  - and %d more", more)
		}
	case status.Accepted != nil:
		line("- A person accepted %s to the tests", count(*status.Accepted, "change"))
	case status.State == vocab.VerifyStateVerified:
		line("- The earlier tests pass too")
	}
	if proof != nil && proof.Cause != checksFail && !strings.Contains(status.Reason, proof.Cause) {
		line("- Proof: %s", markdown.Escape(proof.Cause))
	}
	if len(status.Untracked) > 0 {
		line("- Not tracked by git: %s", markdown.Escape(firstFew(status.Untracked)))
	}
	if status.Base != nil && status.Base.Commit != "" {
		line("- Base: %.12s (%s)", status.Base.Commit, markdown.Escape(status.Base.Name))
	}
	return text.String()
}

func proofTitle(proof vocab.Proof) string {
	if proof == vocab.ProofUnknown {
		return "proof unknown"
	}
	return string(proof)
}

func codeSpan(text string) string {
	return "`" + strings.ReplaceAll(codec.OneLine(text), "`", "'") + "`"
}
