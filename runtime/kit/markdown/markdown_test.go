package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func show(blocks []Block) string {
	var parts []string
	for _, b := range blocks {
		part := fmt.Sprintf("%c%d %s", "PHICQ"[b.Kind], b.Level+b.Number, b.Text())
		if len(b.Children) > 0 {
			part += " (" + show(b.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func TestBlocks(t *testing.T) {
	for source, want := range map[string]string{
		"Title\r\n===\r\n3. a\r\n   b\r\n   - c\r\n4. d": "H1 Title | I3 a b (I0 c) | I4 d",
		"- a\n**Bold:**\ntext":                           "I0 a | H7 **Bold:** | P0 text",
		"• a\n\n<!-- no\n# no -->\n> b":                  "I0 a | Q0  (P0 b)",
		"```\n# code\n```\nA sentence.\n---":             "C0 # code | P0 A sentence.",
		"| # | Do | Files |\n|-|-|-|\n| 1 | a | b.go |":  "I0 Do: a; Files: b.go;",
	} {
		if got := show(Parse(source)); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	depth := 0
	for blocks := Parse(strings.Repeat("- ", 50_000) + "x"); len(blocks) > 0; blocks = blocks[0].Children {
		depth++
	}
	if depth != MaxDepth {
		t.Errorf("the list is %d deep", depth)
	}
}

func TestEscapedTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"# ![x](u) <b>\n@all": `\# !\[x\](u) \<b\> @<!-- -->all`,
		"run `a_b <c>` *now*": "run `a_b <c>` \\*now\\*",
		"``a`<b>`":            "\\`\\`a\\`\\<b\\>\\`",
	} {
		if got := Escape(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzAnyTextHasAnOutline(f *testing.F) {
	f.Add("# a\n- b\n\t1. c\n> **d**\n\n|a|b|\n|-|-|\n|c\\||d|e|\n<div>\nx\n-\n")
	f.Fuzz(func(t *testing.T, source string) {
		if Outline(Parse(source)).Level != 0 {
			t.Error("the whole text has a heading")
		}
	})
}

func TestEachBlockHasOnlyItsOwnSource(t *testing.T) {
	want := []string{"# Title\n\n", "One line.\n\n", "Two\nlines.\n\n", "- An item\n\n"}
	want = append(want, "Underlined\n===\n", "```\ncode\n```\n", "> Quoted\n\n", "    indented\n\n", "<div>\nx\n")
	for i, b := range Parse(strings.Join(want, "")) {
		if b.Source != want[i] {
			t.Errorf("block %d has %q, want %q", i, b.Source, want[i])
		}
	}
}
