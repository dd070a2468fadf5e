// Package markdown reads the structure of a Markdown text: its headings, paragraphs, lists and code.
//
// It follows CommonMark, through goldmark, and also understands three things that people write: a line in
// bold as a heading, "•" as a bullet, and a table. Inline markup is left as it was written.
package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"omh/runtime/kit/codec"
)

// A Kind says what a block is.
type Kind int

// The kinds of block. A list is given as its items, and a table as one item for each row.
// Comments and rules are left out.
const (
	Paragraph Kind = iota
	Heading
	Item
	Code
	Quote
)

const (
	// BoldLevel is the level of a line in bold. It lies below every real heading.
	BoldLevel = 7
	// MaxDepth is how deep lists and quotations nest. Markers beyond that are read as text.
	MaxDepth = 32
	// longestImpliedHeading is in characters. A longer line in bold, or above a rule, is a paragraph.
	longestImpliedHeading = 72
)

// A Block is one part of a text.
type Block struct {
	Kind Kind
	// Lines is its own text, without markers. For an item that is its first paragraph.
	Lines []string
	// Level is that of a heading.
	Level int
	// Number is that of an item in a numbered list, and else 0.
	Number int
	// Children is the rest of an item, or what a quotation holds.
	Children []Block
	// Source is the block as it was written, with its children.
	Source string
}

// Text returns the block's own text as one line.
func (b Block) Text() string { return strings.Join(strings.Fields(strings.Join(b.Lines, " ")), " ") }

// Parse returns the blocks of a text. A line for which one of startsParagraph holds always begins a paragraph
// of its own, where CommonMark would read it as more of the list item or paragraph above.
func Parse(source string, startsParagraph ...func(line string) bool) []Block {
	source = tidy(source, startsParagraph)
	blockParsers := parser.WithBlockParsers( // goldmark's own, in its own order
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.BlockParser(shallow{parser.NewListParser()}), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.BlockParser(shallow{parser.NewBlockquoteParser()}), 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)
	root := parser.New(parser.WithDefaultParsers(false), blockParsers).ParseStringSource(source)
	return converter{source, []byte(source)}.children(root, len(source))
}

// tidy evens out line ends, spaces and bullets, and sets apart the lines that stand by themselves.
func tidy(source string, startsParagraph []func(string) bool) string {
	source = strings.ReplaceAll(codec.UnixLines(source), "\u00a0", " ")
	var out strings.Builder
	afterBlank := true
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\n")
		if indent, item, found := strings.Cut(line, "• "); found && strings.TrimSpace(indent) == "" {
			line = indent + "- " + item
		}
		apart := isBold(line) || slices.ContainsFunc(startsParagraph, func(f func(string) bool) bool { return f(line) })
		if apart && !afterBlank {
			out.WriteByte('\n')
		}
		out.WriteString(line + "\n")
		afterBlank = line == ""
	}
	return out.String()
}

func isBold(line string) bool {
	line = strings.TrimSuffix(line, ":")
	for _, mark := range []string{"**", "__"} {
		inner, opens := strings.CutPrefix(line, mark)
		inner, closes := strings.CutSuffix(inner, mark)
		if opens && closes && strings.Trim(inner, "*_ ") != "" && !strings.Contains(inner, mark) {
			return utf8.RuneCountInString(inner) <= longestImpliedHeading
		}
	}
	return false
}

// shallow is a parser of lists or quotations that opens none below MaxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		if above.Kind() == ast.KindListItem || above.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	if depth >= MaxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// A converter turns goldmark's nodes into blocks.
type converter struct {
	source string
	bytes  []byte
}

// children converts the nodes inside parent, which ends at an offset in the source.
func (c converter) children(parent ast.Node, end int) (blocks []Block) {
	number := 0
	if list, ok := parent.(*ast.List); ok && list.IsOrdered() {
		number = max(list.Start, 1)
	}
	for node := range parent.Children() {
		start, stop := c.lineStart(node), end
		if next := node.NextSibling(); next != nil {
			stop = c.lineStart(next)
		}
		converted := c.node(node, Block{Number: number, Source: c.source[start:max(start, stop)]}, stop)
		blocks = append(blocks, converted...)
		if number > 0 {
			number++
		}
	}
	return blocks
}

func (c converter) lineStart(node ast.Node) int {
	at := node.Pos()
	if block, ok := node.(ast.BlockNode); ok && len(block.Source()) > 0 {
		at = block.Source()[0].Start // goldmark gives a paragraph of one line no position
	}
	at = min(max(at, 0), len(c.source))
	return strings.LastIndexByte(c.source[:at], '\n') + 1
}

// node completes b from a node.
func (c converter) node(node ast.Node, b Block, end int) []Block {
	switch n := node.(type) {
	case *ast.List:
		return c.children(n, end)
	case *ast.Blockquote:
		b.Kind, b.Children = Quote, c.children(n, end)
	case *ast.ListItem:
		b.Kind, b.Children = Item, c.children(n, end)
		if len(b.Children) > 0 && (b.Children[0].Kind == Paragraph || b.Children[0].Kind == Heading) {
			b.Lines, b.Children = b.Children[0].Lines, b.Children[1:]
		}
	case *ast.Heading:
		b.Lines = c.lines(n.Source())
		isProse := utf8.RuneCountInString(b.Text()) > longestImpliedHeading || strings.HasSuffix(b.Text(), ".")
		if n.HeadingKind == ast.HeadingKindATX || !isProse {
			b.Kind, b.Level = Heading, n.Level
		}
	case *ast.Paragraph:
		b.Lines = c.lines(n.Source())
		return paragraph(b, node.Parent().Kind() == ast.KindDocument)
	case *ast.CodeBlock:
		b.Kind, b.Lines = Code, c.lines(n.Value.Segments())
	case *ast.HTMLBlock:
		b.Lines = slices.DeleteFunc(c.lines(n.Value.Segments()), isTag)
		if len(b.Lines) == 0 || n.HTMLBlockKind == ast.HTMLBlockKind2 { // kind 2 is a comment
			return nil
		}
	default:
		return nil
	}
	return []Block{b}
}

func (c converter) lines(segments []text.Segment) (lines []string) {
	for _, segment := range segments {
		if line := strings.TrimSpace(string(segment.Bytes(c.bytes))); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func isTag(line string) bool { return strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">") }

// paragraph finds a table in a paragraph, or a heading in its first line.
func paragraph(b Block, outermost bool) []Block {
	switch {
	case len(b.Lines) > 2 && strings.Contains(b.Lines[1], "|") && strings.Trim(b.Lines[1], "|-: ") == "":
		return rows(b.Lines)
	case len(b.Lines) == 0 || !outermost || !isBold(b.Lines[0]):
		return []Block{b}
	}
	first, rest, _ := strings.Cut(b.Source, "\n")
	blocks := []Block{{Kind: Heading, Level: BoldLevel, Lines: b.Lines[:1], Source: first + "\n"}}
	if len(b.Lines) > 1 {
		blocks = append(blocks, paragraph(Block{Lines: b.Lines[1:], Source: rest}, false)...)
	}
	return blocks
}

// rows gives each row of a table as an item, with a line "column: value" for each cell.
func rows(lines []string) (items []Block) {
	columns := cells(lines[0])
	for _, line := range lines[2:] {
		item := Block{Kind: Item}
		for i, value := range cells(line) {
			if value != "" && i < len(columns) && columns[i] != "#" {
				item.Lines = append(item.Lines, strings.TrimPrefix(columns[i]+": "+value+";", ": "))
			}
		}
		item.Source = "- " + strings.Join(item.Lines, "\n  ") + "\n"
		items = append(items, item)
	}
	return items
}

func cells(line string) []string {
	const escaped = "\x00"
	found := strings.Split(strings.Trim(strings.ReplaceAll(line, `\|`, escaped), "|"), "|")
	for i, value := range found {
		found[i] = strings.TrimSpace(strings.ReplaceAll(value, escaped, "|"))
	}
	return found
}
