package models

import (
	"slices"
	"testing"
)

func FuzzParseChain(f *testing.F) {
	f.Add("ollama/qwen3:8b, kimi-k3:LOW,,glm-5.3")
	f.Fuzz(func(t *testing.T, text string) {
		chain, err := ParseChain(text)
		if err != nil {
			return
		}
		if again, err := ParseChain(FormatChain(chain)); err != nil || !slices.Equal(again, chain) {
			t.Errorf("%+v came back as %+v: %v", chain, again, err)
		}
	})
}
