package plugin_test

import (
	"regexp"
	"strings"
	"testing"

	"omh/tests/flows"
)

const (
	onDeploys  = "We deploy on Thursdays only"
	onInvoices = "Invoices are exported with semicolons"
)

func propose(note string) flows.Step {
	return flows.Step{Tool: "omh_memory", Args: object{"action": "capture", "text": note}}
}

func TestAnAnswerNeedsACodeOnlyWhenSeveralQuestionsWait(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Chat("Remember that", propose(onDeploys), done)
	second := flows.Line(t, h.Reply("And that", propose(onInvoices), done))
	withCode := regexp.MustCompile(`/omh approve \S+$`).FindString(second)
	if withCode == "" {
		t.Fatalf("the second question has no code: %s", second)
	}

	flows.Contains(t, h.Type("/omh approve", "several questions wait"), onDeploys, onInvoices, withCode)
	flows.Contains(t, h.Type(withCode, "Remembered"), onInvoices)
	flows.Contains(t, h.Type("/omh deny", "Not kept"), onDeploys)
	h.Type("/omh approve", "no question of this chat waits")
}

func TestAnAnswerWithoutACodeReachesNoOtherQuestion(t *testing.T) {
	h := newHost(t, "new")
	flows.Shop(h)
	h.Chat("Remember that", propose(onDeploys), done)
	h.Chat("Hello", done)
	h.Type("/omh approve", "no question of this chat waits")

	// A card asks through the model, and gets no line. Its question still counts.
	const broadEdit = "Update a.go b.go c.go d.go e.go f.go g.go h.go i.go j.go k.go l.go to use the new logger"
	h.Reply("Remember that", propose(onInvoices), done)
	card := h.Reply(broadEdit, flows.Step{Tool: "omh_interact", Args: object{"message": broadEdit}}, done)
	flows.Contains(t, card.After[0], "/omh approve ")
	if answer := h.Type("/omh approve", "several questions wait"); strings.Contains(answer, "Remembered") {
		t.Errorf("one of two questions was approved: %s", answer)
	}
}
