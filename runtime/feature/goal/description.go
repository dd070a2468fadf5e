package goal

import (
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/goal"
	"omh/runtime/kit/env"
)

// describe returns a goal as the description of a pull request. What users and executors wrote stays text in
// it: none of that can add a link, an image, a mention or a ticked box.
func describe(_ *env.Reader, a *goal.Assessment) (string, error) {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n", goal.Title(a.Goal))
	for _, c := range a.Criteria {
		fmt.Fprintln(&page, criterionLine(c))
	}
	return page.String(), nil
}

func criterionLine(c record.CriterionVerdict) string {
	if c.JourneyStatus == vocab.CriterionStatusSatisfied {
		return fmt.Sprintf("- [x] %s (%s)", c.Summary, c.Basis)
	}
	return fmt.Sprintf("- [ ] %s (%s)", c.Summary, c.JourneyStatus)
}
