package outline

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
)

const (
	maxLevel = 6
	// noLine is the offset of a line that is not there.
	noLine = -1
)

// run returns how many times a line starts with a byte.
func run(line []byte, mark byte) int {
	n := 0
	for n < len(line) && line[n] == mark {
		n++
	}
	return n
}

// isRule reports whether a line is one byte repeated.
func isRule(line []byte) bool { return len(line) > 0 && run(line, line[0]) == len(line) }

// markedLevel returns the level of a heading such as "## Title", or 0.
func markedLevel(line []byte, mark byte) int {
	if n := run(line, mark); n <= maxLevel && n < len(line) && chars.IsSpace(line[n]) {
		return n
	}
	return 0
}

func (b *sectionBuilder) markdown() {
	b.skipFrontMatter()
	// title is the start of the line before, if that is a paragraph of one line which an underline can make a heading.
	title, inParagraph := noLine, false
	for b.next() {
		whole := b.line()
		from := chars.SkipSpace(whole, 0, len(whole))
		line, isText := whole[from:], false
		switch {
		case len(line) == 0, b.skipMarkdownBlock(line):
		case from > 3 || whole[0] == '\t':
			isText = inParagraph
		case markedLevel(line, '#') > 0:
			level := run(line, '#')
			b.add(level, b.start, b.start+from+level, b.start+from+max(level, markdownTitleEnd(line)))
		case isRule(line) && (line[0] == '=' || line[0] == '-'):
			if title != noLine && len(line) > 1 {
				b.add(1+strings.IndexByte("=-", line[0]), title, title, b.start)
			}
		default:
			isText = true
		}
		if title = noLine; isText && !inParagraph && !startsMarkdownItem(line) {
			title = b.start
		}
		inParagraph = isText
	}
}

func startsMarkdownItem(line []byte) bool {
	return line[0] == '>' || line[0] == '|' || line[0] == '<' || chars.HasPrefix(line, "- ") || chars.HasPrefix(line, "* ")
}

// markdownTitleEnd leaves out the closing marks of "# Title #" and the anchor of "# Title {#anchor}".
func markdownTitleEnd(line []byte) int {
	if anchor := bytes.LastIndex(line, []byte(" {#")); anchor >= 0 && line[len(line)-1] == '}' {
		return anchor
	}
	if bare := bytes.TrimRight(line, "#"); chars.IsSpace(bare[len(bare)-1]) {
		return len(bare)
	}
	return len(line)
}

// AppendTitle appends a Markdown heading as it reads: without its images and the targets of its links.
func AppendTitle(dst, title []byte) []byte {
	start := len(dst)
	for {
		before, rest, linked := bytes.Cut(title, []byte("]("))
		_, after, closed := bytes.Cut(rest, []byte(")"))
		if !linked || !closed {
			dst = append(dst, title...)
			return append(dst[:start], bytes.TrimSpace(dst[start:])...)
		}
		dst, title = append(dst, before...), after
		const longestText = 200
		from := max(start, len(dst)-longestText)
		if open := from + bytes.LastIndexByte(dst[from:], '['); open > from && dst[open-1] == '!' {
			dst = dst[:open-1]
		} else if open >= from {
			dst = slices.Delete(dst, open, open+1)
		}
	}
}

func (b *sectionBuilder) skipFrontMatter() {
	rest := b.text[b.end+1:]
	for _, fence := range [...]string{"\n---\n", "\n+++\n"} {
		if chars.HasPrefix(rest, fence[1:]) && !chars.HasPrefix(rest[len(fence)-1:], "\n") {
			if n := bytes.Index(rest, []byte(fence)); n >= 0 {
				b.end += n + len(fence)
			}
		}
	}
}

// skipMarkdownBlock moves to the end of the code fence or comment that a line opens, if it opens one.
func (b *sectionBuilder) skipMarkdownBlock(line []byte) bool {
	if chars.HasPrefix(line, "- ") || chars.HasPrefix(line, "* ") {
		line = line[2:]
	} else if len(line) > 3 && line[1] == '.' && line[2] == ' ' {
		line = line[3:]
	}
	switch mark := line[0]; {
	case mark == '`' || mark == '~':
		width := run(line, mark)
		if width < 3 || mark == '`' && bytes.IndexByte(line[width:], mark) >= 0 {
			return false
		}
		b.skipThrough(func(line []byte) bool {
			line = line[chars.SkipSpace(line, 0, len(line)):]
			return len(line) >= width && run(line, mark) == len(line)
		})
		return true
	case chars.HasPrefix(line, "<!--"):
		if ends := func(line []byte) bool { return bytes.Contains(line, []byte("-->")) }; !ends(line) {
			b.skipThrough(ends)
		}
		return true
	}
	return false
}

// restructuredText finds underlined titles. The format ranks their styles by the order in which they first appear.
func (b *sectionBuilder) restructuredText() {
	var levels [2][utf8.RuneSelf]uint8 // by whether there is an overline, and by mark
	styles := uint8(0)
	// A title follows a blank line, another heading or an overline. A target such as ".. _name:" belongs to it.
	title, overline, target, mayStart := noLine, noLine, noLine, true
	for b.next() {
		line := b.line()
		adorns := isRule(line) && line[0] < utf8.RuneSelf && !chars.IsLetter(line[0]) && !chars.IsDigit(line[0])
		switch {
		case adorns && title != noLine && len(line) >= min(4, utf8.RuneCount(b.text[title:b.start-1])):
			start, level := title, &levels[0][line[0]]
			if overline != noLine {
				start, level = overline, &levels[1][line[0]]
			}
			if target != noLine {
				start = target
			}
			if *level == 0 {
				styles++
				*level = styles
			}
			b.add(int(*level), start, title, b.start)
			title, overline, target, mayStart = noLine, noLine, noLine, true
		case len(line) == 0:
			if title != noLine {
				target = noLine
			}
			title, overline, mayStart = noLine, noLine, true
		case mayStart && chars.HasPrefix(line, ".. _") && line[len(line)-1] == ':':
			if target == noLine {
				target = b.start
			}
		case mayStart && adorns && overline == noLine:
			overline = b.start
		case mayStart && (overline != noLine || !chars.IsSpace(line[0])):
			title, mayStart = b.start, false
		default:
			title, overline, target, mayStart = noLine, noLine, noLine, false
		}
	}
}

func (b *sectionBuilder) tex() {
	commands := [...]string{
		`\part`, `\chapter`, `\section`, `\subsection`, `\subsubsection`, `\paragraph`, `\subparagraph`,
	}
	for b.next() {
		from := chars.SkipSpace(b.text, b.start, b.end)
		line := b.text[from:b.end]
		if !chars.HasPrefix(line, `\`) {
			continue
		}
		for _, name := range [...]string{"{verbatim}", "{lstlisting}", "{minted}", "{comment}"} {
			ends := func(line []byte) bool {
				return bytes.Contains(line, []byte(`\end{`)) && bytes.Contains(line, []byte(name))
			}
			if chars.HasPrefix(line, `\begin`) && chars.HasPrefix(line[len(`\begin`):], name) && !ends(line) {
				b.skipThrough(ends)
			}
		}
		for i, command := range commands {
			if n := len(command); chars.HasPrefix(line, command) && n < len(line) && !chars.IsLetter(line[n]) {
				b.addTeXHeading(i+1, from, line)
			}
		}
	}
}

func (b *sectionBuilder) addTeXHeading(level, from int, line []byte) {
	open := bytes.IndexByte(line, '{')
	if open < 0 {
		return
	}
	end := open + 1
	for depth := 1; end < len(line); end++ {
		if line[end] == '{' {
			depth++
		} else if line[end] == '}' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	b.add(level, b.start, from+open+1, from+end)
}

func (b *sectionBuilder) asciidoc() {
	for b.next() {
		line := b.line()
		if level := markedLevel(line, '='); level > 0 {
			b.add(level, b.start, b.start+level, b.end)
		} else if len(line) == 4 && isRule(line) && strings.IndexByte("-./+", line[0]) >= 0 {
			b.skipThrough(func(other []byte) bool { return bytes.Equal(other, line) })
		}
	}
}

func (b *sectionBuilder) org() { b.markedHeadings('*') }

// docx reads extracted text, in which nothing but a heading starts with a #.
func (b *sectionBuilder) docx() { b.markedHeadings('#') }

func (b *sectionBuilder) markedHeadings(mark byte) {
	for b.next() {
		if level := markedLevel(b.line(), mark); level > 0 {
			b.add(level, b.start, b.start+level, b.end)
		}
	}
}
