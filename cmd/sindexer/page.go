package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// style is the parameter of a terminal's escape sequence for colour.
type style string

const (
	strong   style = "1"
	faint    style = "2"
	caution  style = "33"
	location style = "1;35"
)

// page writes text for a person. Everything passes through [harmless], so no caller can forget to.
type page struct {
	out    *bufio.Writer
	colour bool
}

func newPage(out io.Writer, colour bool) *page { return &page{bufio.NewWriter(out), colour} }

func (p *page) write(s style, text string) {
	if p.colour {
		fmt.Fprintf(p.out, "\x1b[%sm%s\x1b[0m", s, harmless(text))
	} else {
		fmt.Fprint(p.out, harmless(text))
	}
}

// line ends the line with plain text.
func (p *page) line(text string) { fmt.Fprintln(p.out, harmless(text)) }

// note adds a remark on the lines above.
func (p *page) note(text string) {
	p.write(faint, "  ("+text+")")
	p.line("")
}

// field writes a labelled value, unless it is empty.
func (p *page) field(label, value string) {
	if value != "" {
		p.write(faint, fmt.Sprintf("%-11s", label))
		p.line(value)
	}
}

func (p *page) warnings(warnings []string) {
	for _, warning := range warnings {
		p.write(caution, "note: ")
		p.line(warning)
	}
}

// harmless spells out the characters by which a file or its name could break a line, move the cursor, send
// a command to the terminal or reorder what is shown.
func harmless(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case size == 1 && r != '\t' && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case size > 1 && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

// harmlessLines is [harmless] for a message of several lines. Those after the first are indented,
// since a line break may come from a file's name.
func harmlessLines(message string) string {
	lines := strings.Split(strings.TrimSpace(message), "\n")
	for i, line := range lines {
		lines[i] = harmless(line)
	}
	return strings.Join(lines, "\n  ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
