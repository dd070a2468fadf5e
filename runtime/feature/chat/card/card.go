// Package card turns chat copy and users' text into posts that a platform takes as they are.
//
// Prose comes only from the spec. Whatever a user wrote goes in a code block, where no platform
// reads markup, and is changed so that it can neither end that block nor be a mention.
package card

import (
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// A Card is a headline and the blocks below it, in one language.
type Card struct {
	Language vocab.Language
	Workflow string
	Headline string
	blocks   []block
}

type block struct {
	text   string
	quoted bool
}

// Text returns a phrase in the card's language. Fill holds pairs of a placeholder and its value, which
// must not be a user's text.
func (c *Card) Text(phrase vocab.Phrase, fill ...string) string {
	text := policy.ChatCopyRow(phrase).Texts[max(0, slices.Index(vocab.LanguageValues, c.Language))]
	for pair := range slices.Chunk(fill, 2) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

// Say adds a paragraph.
func (c *Card) Say(phrase vocab.Phrase, fill ...string) {
	c.blocks = append(c.blocks, block{text: c.Text(phrase, fill...)})
}

// List adds lines that were made of phrases.
func (c *Card) List(items []string) {
	if len(items) > 0 {
		c.blocks = append(c.blocks, block{text: "- " + strings.Join(items, "\n- ")})
	}
}

// Quote adds a user's text below a phrase that introduces it, or nothing if there is no text.
func (c *Card) Quote(text string, phrase vocab.Phrase, fill ...string) {
	text = defuse(text)
	if text != "" {
		c.Say(phrase, fill...)
		c.blocks = append(c.blocks, block{text: text, quoted: true})
	}
}

// Prefix names omh and the workflow that is speaking.
func (c *Card) Prefix() string { return strings.TrimSpace("[omh] " + c.Workflow) }

// Title is the headline after its prefix.
func (c *Card) Title() string {
	if c.Workflow == "" {
		return c.Prefix() + " " + c.Headline
	}
	return c.Prefix() + " - " + c.Headline
}

// Body returns the blocks as one text for a platform.
func (c *Card) Body(source vocab.Source) string {
	parts := make([]string, len(c.blocks))
	for i, b := range c.blocks {
		parts[i] = b.wrap(escaper(source, b.quoted)(b.text))
	}
	return strings.Join(parts, blockGap)
}

// Render returns the card as a platform's posts. An empty profile means the platform's own.
func (c *Card) Render(source vocab.Source, profile vocab.RenderProfile) *record.MessengerRendering {
	limit := policy.PostLimitsRow(source)
	if profile == "" {
		profile = limit.Profile
	}
	first := escaper(source, false)(c.Title())
	if profile == vocab.RenderProfileRichMarkdown {
		first = bold(source, first)
	}
	blocks := make([]record.BodyBlock, len(c.blocks))
	for i, b := range c.blocks {
		blocks[i] = record.BodyBlock{Type: vocab.BodyBlockTypeParagraph, Text: escaper(source, b.quoted)(b.text)}
		if b.quoted {
			blocks[i].Type = vocab.BodyBlockTypeCodeBlock
		}
	}
	return &record.MessengerRendering{
		RenderProfile: profile, FirstLine: first, Chunking: limit.Chunking, BodyBlocks: blocks,
		BodyText:         strings.TrimSpace(first + blockGap + c.Body(source)),
		ChunkedBodyTexts: chunk(first, c.blocks, source, limit.MaxRecommendedChars),
	}
}
