package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"sindexer/internal/render"
)

// style is the parameter of a terminal's escape sequence for colour.
type style string

const (
	strong   style = "1"
	faint    style = "2"
	caution  style = "33"
	location style = "1;35"
)

// display is how, and from where, a command's output is read.
type display struct {
	AsText, Colour bool
	WorkDir        string
}

func newDisplay(asText bool) display {
	workDir, _ := os.Getwd() // without it, paths are shown in full
	return display{asText, wantsColour(os.Stdout), workDir}
}

// page writes text for a person. Everything passes through [render.Harmless], so no caller can forget to.
type page struct {
	out *bufio.Writer
	display
}

func (p *page) write(s style, text string) {
	if p.Colour {
		fmt.Fprintf(p.out, "\x1b[%sm%s\x1b[0m", s, render.Harmless(text))
	} else {
		fmt.Fprint(p.out, render.Harmless(text))
	}
}

// line ends the line with plain text.
func (p *page) line(text string) { fmt.Fprintln(p.out, render.Harmless(text)) }

// reply writes a tool's text, with its labels, notes and paths in colour.
func (p *page) reply(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		label, rest, isSource := strings.Cut(line, "|")
		switch {
		case strings.HasPrefix(line, "note: "):
			p.write(caution, "note: ")
			line = strings.TrimPrefix(line, "note: ")
		case isSource:
			p.write(faint, label+"|")
			line = rest
		case strings.HasPrefix(line, "in "):
			p.write(strong, line)
			line = ""
		case !strings.Contains(line, " "):
			p.write(location, line)
			line = ""
		}
		p.line(line)
	}
}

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

// harmlessLines is [render.Harmless] for a message of several lines. Those after the first are indented,
// since a line break may come from a file's name.
func harmlessLines(message string) string {
	lines := strings.Split(strings.TrimSpace(message), "\n")
	for i, line := range lines {
		lines[i] = render.Harmless(line)
	}
	return strings.Join(lines, "\n  ")
}
