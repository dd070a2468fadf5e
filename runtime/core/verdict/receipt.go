package verdict

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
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
	if status.State != vocab.VerifyStateVerified && status.State != vocab.VerifyStateNeedsReview {
		line("- %s", prose(status.Reason))
	}
	if proof != nil && !proof.ChecksPassed && len(proof.AlreadyFailing) > 0 {
		line("- Already failing before the change: %s", prose(firstFew(proof.AlreadyFailing)))
	}
	for _, result := range status.Commands {
		counts := ""
		if result.Tests != nil && passed(result) {
			counts = " (" + describeCounts(result.Tests) + ")"
		}
		line("- %s %s%s", codeSpan(result.Command), strings.ReplaceAll(string(result.Outcome), "_", " "), counts)
	}
	switch {
	case len(status.Findings) > 0:
		line("- Tests that need review:")
		for _, f := range status.Findings[:min(len(status.Findings), receiptFindings)] {
			line("  - %s", prose(f.Summary))
		}
		if more := len(status.Findings) - receiptFindings; more > 0 {
			line("  - and %d more", more)
		}
	case status.Accepted != nil:
		line("- A person accepted %s to the tests", count(*status.Accepted, "change"))
	case status.State == vocab.VerifyStateVerified:
		line("- No earlier test was weakened")
	}
	if proof != nil && proof.ChecksPassed {
		line("- Proof: %s", prose(proof.Cause))
	}
	if len(status.Untracked) > 0 {
		line("- Not tracked by git: %s", prose(firstFew(status.Untracked)))
	}
	if status.Base != nil && status.Base.Commit != "" {
		line("- Base: %.12s (%s)", status.Base.Commit, prose(status.Base.Name))
	}
	return text.String()
}

func proofTitle(proof vocab.Proof) string {
	if proof == vocab.ProofUnknown {
		return "proof unknown"
	}
	return string(proof)
}

// prose keeps the names of tests and files from being read as Markdown, HTML or a mention.
func prose(text string) string {
	var escaped strings.Builder
	for _, r := range codec.OneLine(text) {
		switch {
		case r == '@':
			escaped.WriteString("&#64;")
		case strings.ContainsRune("\\`*_[]<>#|&~!$", r):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func codeSpan(text string) string {
	return "`" + strings.ReplaceAll(codec.OneLine(text), "`", "'") + "`"
}
