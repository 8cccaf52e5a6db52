package query

import (
	"slices"
	"strings"

	"sindexer/internal/lazy"
)

// Part is what a span of a report is.
type Part uint8

// The parts of a report.
const (
	Title   Part = iota
	Prose        // the reporter's own sentences
	Sample       // code, commands and their output
	Failure      // the message of an error
	Frame        // a line of a stack trace
	Link         // a web address
	Form         // what a template asks, and lists of versions
	PartCount
)

// Span is a line of a report, or a piece of one.
type Span struct {
	Part Part
	Text string
}

const (
	// leastReportBytes tells a report from a short query that happens to have a line break.
	leastReportBytes = 60
	// leastParagraphWords makes a single line a report, which may have lost its line breaks.
	leastParagraphWords = 40
	maxReportLines      = 600
	maxLineBytes        = 2000
)

var failureStart = lazy.Regexp(`^(E +|Caused by: |Uncaught |\S+:\d+: )?[\w.$]*(Error|Exception|Warning|error|ERROR|WARNING|warning|panic|fatal)(\[\w+\])?: `)

// spansOf takes a bug report or a task apart. It returns nil for other text, such as pasted code or a bare trace.
func spansOf(text string) []Span {
	title, body, _ := strings.Cut(text, "\n")
	if body == "" {
		if strings.Count(text, " ") < leastParagraphWords {
			return nil
		}
		title, body = cutSentence(text)
	}
	var r reportReader
	r.add(Title, title[:min(len(title), maxLineBytes)])
	lines := 0
	for line := range strings.Lines(body) {
		if lines++; lines > maxReportLines {
			break
		}
		r.read(strings.TrimRight(line, " \t\r\n"))
	}
	isSentence := func(p Span) bool { return p.Part == Prose && strings.Count(p.Text, " ") >= 3 }
	titled := !strings.HasPrefix(title, "```") && partOf(title) == Prose
	marked := slices.ContainsFunc(r.spans, func(p Span) bool { return p.Part == Form }) || strings.Contains(body, "```")
	if !titled && !marked && !slices.ContainsFunc(r.spans, isSentence) || len(text) < leastReportBytes {
		return nil
	}
	return r.spans
}

// cutSentence cuts text after its first sentence, or about where a title would end.
func cutSentence(text string) (first, rest string) {
	const longest, usual = 160, 80
	end := strings.Index(text, ". ")
	if end < 0 || end > longest {
		end = min(usual, len(text)/2)
		end += strings.IndexByte(text[end:], ' ') + 1
	}
	return text[:end], text[end:]
}

// reportReader follows the Markdown of a report from line to line.
type reportReader struct {
	spans                         []Span
	fenced, commented, inVersions bool
}

func (r *reportReader) read(line string) {
	if !r.fenced {
		line = r.withoutComments(line)
	}
	text := strings.TrimSpace(line)
	switch part := partOf(line); {
	case text == "":
	case strings.Count(text, "```") == 1 && (strings.HasPrefix(text, "```") || strings.HasSuffix(text, "```")):
		r.fenced = !r.fenced
	case !r.fenced && isHeading(text):
		lower := strings.ToLower(text)
		r.inVersions = strings.Contains(lower, "version") || strings.Contains(lower, "environment")
		r.add(Form, text)
	case r.inVersions && (part == Prose || part == Sample) && strings.Count(text, " ") < 8:
		r.add(Form, text)
	case r.fenced && part == Prose:
		r.add(Sample, text)
	default:
		r.add(part, text)
	}
}

// withoutComments drops the instructions that templates give in HTML comments.
func (r *reportReader) withoutComments(line string) string {
	var kept strings.Builder
	for {
		mark := "<!--"
		if r.commented {
			mark = "-->"
		}
		before, after, found := strings.Cut(line, mark)
		if !r.commented {
			kept.WriteString(before)
		}
		if !found {
			return kept.String()
		}
		line, r.commented = after, !r.commented
	}
}

// add adds a line, with its web addresses as spans of their own.
func (r *reportReader) add(part Part, text string) {
	for {
		start := strings.Index(text, "://")
		if start < 0 {
			break
		}
		end := len(text)
		if length := strings.IndexAny(text[start:], " )>\"'`"); length >= 0 {
			end = start + length
		}
		before := strings.TrimRight(text[:start], "htps")
		r.spans, text = append(r.spans, Span{part, before}, Span{Link, text[start+len("://") : end]}), text[end:]
	}
	r.spans = append(r.spans, Span{part, text})
}

func isHeading(text string) bool {
	const longest = 120
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(strings.TrimSuffix(text, ":"), "**")
	marked := strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
	return len(text) < longest && (bold || marked || strings.Contains(text, "<summary>"))
}

// partOf tells what a line is by its look alone.
func partOf(line string) Part {
	text := strings.TrimSpace(line)
	text = text[:min(len(text), maxLineBytes)]
	startsWith := func(starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
	}
	switch {
	case strings.Contains(text, ": ") && failureStart().MatchString(text):
		return Failure
	case isFrame(text):
		return Frame
	case startsWith("- [ ]", "- [x]", "- [X]", "* [ ]", "* [x]", "![", "<img", "[<img") || isVersion(text):
		return Form
	case startsWith(">>>", "$ ", "In [", "Out[", "... ", "Traceback (", "//", "/*", "#") || isCode(text):
		return Sample
	case (strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")) && !startsWith("- ", "* "):
		return Sample
	}
	return Prose
}

// isFrame reports whether a line gives little but a place in a file.
func isFrame(text string) bool {
	if strings.HasPrefix(text, `File "`) || strings.HasPrefix(text, "at ") && strings.ContainsAny(text, "(/") {
		return true
	}
	if strings.Contains(text, "://") {
		return false
	}
	words := strings.Fields(text)
	for i, word := range words {
		dot := strings.LastIndexByte(word, '.')
		if dot < 1 || dot+1 == len(word) || word[dot+1]-'a' >= 26 {
			continue
		}
		_, line, _ := strings.Cut(word[dot:], ":")
		numbered := line != "" && line[0]-'0' < 10 && (i < 2 || text[0] == '#')
		if numbered || i == 0 && len(words) > 2 && words[1] == "in" && strings.ContainsAny(word, `/\`) {
			return true
		}
	}
	return false
}

// isVersion reports whether a line is little more than a name and a version, such as "numpy: 1.21.0".
func isVersion(text string) bool {
	const mostWords = 7
	if strings.ContainsAny(text, "{};") || strings.Count(text, " ") > 4*mostWords || len(strings.Fields(text)) > mostWords {
		return false
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		dots := strings.Count(strings.Trim(word, "."), ".")
		if dots == 2 || dots == 1 && strings.Contains(strings.ToLower(text), "version") {
			return true
		}
	}
	return false
}

// isCode reports whether a line has more of the punctuation of code than a sentence would, leaving aside what it quotes.
func isCode(text string) bool {
	marks, spaces, quoted := 0, 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '`':
			quoted = !quoted
		case quoted:
		case c == ' ':
			spaces++
		case strings.IndexByte("(){}[]=;", c) >= 0:
			marks++
		}
	}
	return 2*marks > spaces && !strings.Contains(text, "](") || strings.HasSuffix(text, "{") || strings.HasSuffix(text, ");")
}
