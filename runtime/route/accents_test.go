package route

import (
	"testing"

	"omh/generated/vocab"
)

func TestADecomposedAccentCountsForItsLanguage(t *testing.T) {
	if got := LanguageOf("A\u0308nderungen pru\u0308fen"); got != vocab.LanguageDe {
		t.Errorf("it is %s", got)
	}
}
