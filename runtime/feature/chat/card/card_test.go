package card

import (
	"flag"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
)

var live = regexp.MustCompile("@[^\u200b\n]|<[!#]|```")

// quotedIn returns what the posts hold in code blocks, and fails if one is left open or too long.
func quotedIn(t rapid.TB, posts []string, limit int) (pieces []string) {
	for _, post := range posts {
		parts := strings.Split("\n"+post+"\n", "\n```\n")
		if len(parts)%2 == 0 || length(post) > limit || !utf8.ValidString(post) || strings.TrimSpace(post) == "" {
			t.Fatalf("a post of %d units cannot be sent: %q", length(post), post)
		}
		for i := 1; i < len(parts); i += 2 {
			pieces = append(pieces, parts[i])
		}
	}
	return pieces
}

func staysText(t rapid.TB, source vocab.Source, text string) {
	c := Card{Headline: "Hello"}
	c.Quote(text, vocab.PhraseRequest)
	rendered := c.Render(source, "")
	var shown string
	for _, piece := range quotedIn(t, rendered.ChunkedBodyTexts, rendered.Chunking.MaxRecommendedChars) {
		if live.MatchString(piece) || source == vocab.SourceSlack && strings.ContainsAny(piece, "<>") {
			t.Fatalf("%s would act on %q", source, piece)
		}
		if source == vocab.SourceSlack {
			piece = html.UnescapeString(piece)
		}
		shown += piece
	}
	visible := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, spacer, "")), "") }
	if visible(shown) != visible(codec.Printable(text)) {
		t.Fatalf("%q was shown as %q", text, shown)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	fragment := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"@everyone", "@\x00here", "<!channel>", "<@U1>", "<#1>", "```", "`", "\n", "\r\n", " ", "**a**", "[a](b)",
		"&lt;", "😀", "한",
	}))
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for _, f := range rapid.SliceOfN(fragment, 1, 8).Draw(t, "fragments") {
			text += strings.Repeat(f, rapid.SampledFrom([]int{1, 2, 700}).Draw(t, "times"))
		}
		staysText(t, rapid.SampledFrom(vocab.SourceValues).Draw(t, "source"), text)
	})
}

func FuzzUsersTextStaysText(f *testing.F) {
	f.Add("@everyone ```go\n<!channel>", uint8(1), uint8(200))
	f.Add("&<\xff\u0301`", uint8(2), uint8(255))
	f.Fuzz(func(t *testing.T, text string, source, times uint8) {
		staysText(t, vocab.SourceValues[int(source)%len(vocab.SourceValues)],
			strings.Repeat(codec.Clip(text, 200), int(times)))
	})
}

func TestNoCharacterIsCut(t *testing.T) {
	for _, character := range []string{"👨‍👩‍👧‍👦", "🇰🇷", "e\u0301", "👍🏽", "\u1112\u1161\u11ab"} {
		c := Card{Headline: "Hello"}
		c.Quote(strings.Repeat(character, 3000), vocab.PhraseRequest)
		pieces := quotedIn(t, c.Render(vocab.SourceDiscord, "").ChunkedBodyTexts, 1700)
		for _, piece := range pieces {
			if len(pieces) < 2 || strings.ReplaceAll(piece, character, "") != "" {
				t.Fatalf("%q was cut, in one of %d pieces", character, len(pieces))
			}
		}
	}
}

func TestCopyHoldsNoCommandAndNoMarkup(t *testing.T) {
	forbidden := regexp.MustCompile("(^|[^/])omh |--|[`*_<>@\\[]")
	for _, row := range policy.ChatCopy {
		for _, text := range row.Texts {
			if forbidden.MatchString(text) {
				t.Errorf("%s: %q", row.Phrase, text)
			}
		}
	}
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line is parsed later, and outranks this
	m.Run()
}
