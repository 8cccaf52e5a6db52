// Package render fits replies to their budget, and writes compact text in which nothing from a file can pass for the tool's own words.
//
// A file's text always stands behind a label and a bar, which no line of the tool's has. A path or name is quoted unless it is one plain word.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is text under construction. The zero value is empty.
type Text struct {
	text []byte
	at   position
	ids  bool
	// headless says that the text starts with a listing.
	headless bool
}

// Len returns the size of the text in bytes.
func (s *Text) Len() int { return len(s.text) }

// Line writes a line of the tool's own. Paths and names in it must have passed through [Name].
func (s *Text) Line(format string, arguments ...any) {
	s.text = append(append(s.text, Harmless(fmt.Sprintf(format, arguments...))...), '\n')
	s.at = position{}
}

// Quote writes one line of a file behind a label, such as its number.
func (s *Text) Quote(label, text string) {
	s.text = append(append(append(append(s.text, label...), '|'), Harmless(text)...), '\n')
}

// String returns the text.
func (s *Text) String() string { return string(s.text) }

// Within returns the text. If that has more bytes than a limit, it is cut at the end of a line, and says so at the top.
func (s *Text) Within(limit int) string {
	const notice = "(cut to fit max_tokens)\n"
	text := string(s.text)
	if len(text) <= limit {
		return text
	}
	return notice + text[:strings.LastIndexByte(text[:max(limit-len(notice), 0)], '\n')+1]
}

// Name returns a path or name as one word: as it is if it is plain, and otherwise quoted.
func Name(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return r == '"' || r == '|' || r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r)
	}) {
		return strconv.Quote(name)
	}
	return name
}

// Names joins names with commas, and counts those that do not fit in a number of bytes.
func Names(names []string, room int) string {
	var list strings.Builder
	for i, name := range names {
		if name = Name(name); list.Len()+len(name) > room {
			return strings.TrimSpace(fmt.Sprintf("%s (%d more)", list.String(), len(names)-i))
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(name)
	}
	return list.String()
}

// Clip returns at most a number of bytes of text, around an offset, with an ellipsis for each end that is cut off.
func Clip(text string, around, most int) string {
	if len(text) <= most {
		return text
	}
	start := min(max(around-most/3, 0), len(text)-most)
	if around < most*2/3 {
		start = 0
	}
	end := start + most
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	clipped := text[start:end]
	if start > 0 {
		clipped = "…" + clipped
	}
	if end < len(text) {
		clipped += "…"
	}
	return clipped
}

// Count returns a number with its noun, in the plural unless it is 1.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size returns a number of bytes in round figures.
func Size(bytes int64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%dB", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%dKB", (bytes+500)/1000)
	}
	return fmt.Sprintf("%.1fMB", float64(bytes)/1e6)
}

// Fitting returns how many bytes from the start of a line, in whole characters, take no more than some room once written.
func Fitting(line string, room int) (size int) {
	for size < len(line) {
		_, width := utf8.DecodeRuneInString(line[size:])
		if room -= len(Harmless(strings.TrimSuffix(line[size:size+width], "\n"))); room < 0 {
			break
		}
		size += width
	}
	return size
}

// Harmless spells out the characters by which a file or its name could break a line, move the cursor, send
// a command to the terminal or reorder what is shown.
func Harmless(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r > '~' }) {
		return text
	}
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
