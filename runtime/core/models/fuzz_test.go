package models

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParseChain(f *testing.F) {
	f.Add("ollama/qwen3:8b, kimi-k3:LOW,,glm-5.3")
	f.Fuzz(func(t *testing.T, text string) {
		chain, err := parseChain(text)
		if err != nil {
			return
		}
		var entries []string
		for _, choice := range chain {
			entry := choice.Model
			if choice.ReasoningEffort != "" {
				entry += ":" + string(choice.ReasoningEffort)
			}
			entries = append(entries, entry)
		}
		if again, err := parseChain(strings.Join(entries, ", ")); err != nil || !slices.Equal(again, chain) {
			t.Errorf("%+v came back as %+v: %v", chain, again, err)
		}
	})
}
