package render

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Form is how a reply carries a file's text, which decides what that costs. The zero value is JSON.
type Form struct {
	// labelBytes is the most that stands before a line in a listing.
	labelBytes int
}

// Listed returns the form of a listing whose line numbers go up to last.
func Listed(last int) Form { return Form{len(strconv.Itoa(last)) + len("|")} }

// Size returns the bytes that some text within a line takes.
func (f Form) Size(text []byte) int {
	if f.labelBytes > 0 {
		return len(Harmless(string(text)))
	}
	return escapedSize(text)
}

// LineFrame returns what a line takes beside its text.
func (f Form) LineFrame() int { return max(f.labelBytes+len("\n"), len(`\n`)) }

// LinesSize returns the bytes that some lines take.
func (f Form) LinesSize(text []byte) (size int) {
	if f.labelBytes == 0 {
		return escapedSize(text)
	}
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		size += f.Size(line) + f.LineFrame()
	}
	return size
}

// Start returns as many whole characters from the start of a line as fit some room.
func (f Form) Start(text []byte, room int) []byte {
	end := 0
	for end < len(text) {
		_, size := utf8.DecodeRune(text[end:])
		if room -= f.Size(text[end : end+size]); room < 0 {
			break
		}
		end += size
	}
	return text[:end]
}

// JSONSize is the most that the inside of a JSON string takes, even if the text is not UTF-8.
func JSONSize(text string) int {
	size := escapedSize(text)
	if !utf8.ValidString(text) {
		size += strings.Count(string([]rune(text)), "\ufffd") * len(`\ufffd`)
	}
	return size
}

func escapedSize[T string | []byte](text T) int {
	size := len(text)
	for ; len(text) >= 4; text = text[4:] {
		size += int(escapeCost[text[0]] + escapeCost[text[1]] + escapeCost[text[2]] + escapeCost[text[3]])
	}
	for i := range len(text) {
		size += int(escapeCost[text[i]])
	}
	return size
}

// escapeCost is how many bytes more than one a byte may need. 0xE2 starts U+2028 and U+2029, which are escaped.
var escapeCost = func() (costs [256]uint8) {
	for c := range ' ' {
		costs[c] = 5
	}
	for _, c := range "\n\t\r\"\\" {
		costs[c] = 1
	}
	costs[0xE2] = 3
	return costs
}()

// FitWarnings shortens warnings, the last first, if they take more than some room. It also returns what they take.
func (f Form) FitWarnings(warnings []string, room int) (kept []string, taken int) {
	const ellipsis = "..."
	frame, size := len(`"",`), JSONSize
	if f.labelBytes > 0 {
		frame, size = len("note: \n"), func(text string) int { return len(Harmless(text)) }
	}
	for i, warning := range warnings {
		if taken+size(warning)+len(ellipsis)+2*frame > room {
			start := string(f.Start([]byte(strings.ToValidUTF8(warning, "?")), room-taken-frame-len(ellipsis))) + ellipsis
			return append(warnings[:i], start), taken + size(start) + frame
		}
		taken += size(warning) + frame
	}
	return warnings, taken
}
