package newdocx

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"alcove/internal/document/alphabet"
)

const maxMarkdown = 2 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parse reads GitHub's Markdown without its blocks of HTML, whose lines are then paragraphs like any other.
func parse(markdown string) (root ast.Node, source []byte, err error) {
	if len(markdown) > maxMarkdown {
		return nil, nil, fmt.Errorf("the Markdown has more than %d MB. Split it into several documents", maxMarkdown>>20)
	}
	source = []byte(lineEnds.Replace(strings.ToValidUTF8(strings.TrimPrefix(markdown, "\ufeff"), "\ufffd")) + "\n")
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(one util.PrioritizedValue) bool { return one.Value == parser.NewHTMLBlockParser() })
	reader := parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(marks{parser.NewEmphasisParser()}, 450), util.Prioritized(marks{extension.NewStrikethroughParser()}, 450)),
		parser.WithParagraphTransformers(util.Prioritized(definitions{}, 100)),
	)
	extensions := goldmark.WithExtensions(extension.Table, extension.TaskList, extension.Linkify)
	return goldmark.New(goldmark.WithParser(reader), extensions).Parser().Parse(text.NewReader(source)), source, nil
}

// marks corrects two rules for stars and tildes. One tilde strikes nothing, since 5~10 is a range. Beside Chinese or
// Japanese, which have no spaces, marks count even next to punctuation.
type marks struct{ parser.InlineParser }

func (m marks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	if line[0] == '~' && !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	node := m.InlineParser.Parse(parent, block, pc)
	if mark, ok := node.(*parser.Delimiter); ok && mark.Char != '_' {
		if after, _ := utf8.DecodeRune(line[mark.OriginalLength:]); alphabet.IsEastAsian(before) || alphabet.IsEastAsian(after) {
			mark.CanOpen, mark.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
		}
	}
	return node
}

// definitions keeps "[^1]: Ibid." from being taken for the address of a link.
type definitions struct{}

func (definitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if !bytes.Contains(node.Lines().Value(reader.Source()), []byte("[^")) {
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}

// Pictures lists the addresses of a text's pictures, each once.
func Pictures(_ context.Context, markdown string) (addresses []string, err error) {
	root, _, err := parse(markdown)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	walk(root, func(node ast.Node) {
		if picture, ok := node.(*ast.Image); ok && !listed[string(picture.Destination)] {
			listed[string(picture.Destination)], addresses = true, append(addresses, unescape(picture.Destination))
		}
	})
	return addresses, nil
}

func walk(root ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the visit cannot fail
		if entering {
			visit(node)
		}
		return ast.WalkContinue, nil
	})
}

// unescape resolves backslashes and entities. The library does both in one pass only on its way to HTML.
func unescape(raw []byte) string {
	if !bytes.ContainsAny(raw, `\&`) {
		return string(raw)
	}
	var out strings.Builder
	buffered := bufio.NewWriterSize(&out, len(raw))
	markhtml.DefaultWriter.Write(buffered, raw)
	_ = buffered.Flush() // a Builder takes everything
	return html.UnescapeString(out.String())
}

// plain gives the words below a node without their formatting.
func (w *writer) plain(node ast.Node) string {
	var words strings.Builder
	walk(node, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Text:
			if words.WriteString(w.textOf(node)); node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			words.Write(node.Label(w.source))
		case *ast.RawHTML:
			words.Write(node.Segments.Value(w.source))
		}
	})
	return words.String()
}

func (w *writer) textOf(node *ast.Text) string {
	if node.IsRaw() {
		return strings.ReplaceAll(string(node.Value(w.source)), "\n", " ")
	}
	return unescape(node.Value(w.source))
}

// lineAt gives the line of the source that holds a position, and where it starts.
func (w *writer) lineAt(at int) (line []byte, start int) {
	at = min(max(at, 0), len(w.source))
	start = bytes.LastIndexByte(w.source[:at], '\n') + 1
	line, _, _ = bytes.Cut(w.source[start:], []byte("\n"))
	return line, start
}

// refuse keeps the first reason why the document cannot be written.
func (w *writer) refuse(node ast.Node, format string, values ...any) {
	if w.err == nil {
		_, start := w.lineAt(node.Pos())
		w.err = fmt.Errorf("line %d: %w", bytes.Count(w.source[:start], []byte("\n"))+1, fmt.Errorf(format, values...))
	}
}
