package paths

import (
	"math"
	"strconv"
	"strings"

	"sindexer/internal/lazy"
)

// Place is a line of a file, or a range of its lines. They count from 1, and Last is 0 for a single line.
type Place struct {
	Path        string
	First, Last int
}

var placeForm = lazy.Regexp(`(?s)^(.+?)(?::L?|#L)(\d+)(?:(-L?\d*)|:\d+)?:?$`)

// ParsePlace reads path:line, path:first-last or path:first-, and also a compiler's path:line:column and a link's path#L3-L9.
func ParsePlace(text string) (Place, bool) {
	parts := placeForm().FindStringSubmatch(text)
	if parts == nil {
		return Place{}, false
	}
	number := func(digits string) int {
		const farthest = math.MaxInt32 / 2 // leaves room to add lines of context
		n, err := strconv.Atoi(digits)
		if err != nil {
			return farthest
		}
		return min(max(n, 1), farthest)
	}
	place := Place{Path: parts[1], First: number(parts[2])}
	if parts[3] != "" {
		place.Last = number(strings.TrimLeft(parts[3], "-L"))
	}
	return place, true
}

// SplitPlaces returns the places in a text such as "a.go:3, b.go:5-9,20-30". Any other text is returned whole, since
// a path or a name may hold commas.
func SplitPlaces(text string) (places []string) {
	var last Place
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if part = strings.TrimSpace(part); last.Path != "" && strings.Trim(part, "0123456789-") == "" {
			part = last.Path + ":" + part
		}
		var ok bool
		if last, ok = ParsePlace(part); !ok {
			return []string{text}
		}
		places = append(places, part)
	}
	return places
}
