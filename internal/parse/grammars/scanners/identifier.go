package scanners

import "unicode/utf8"

// identifierEnd returns the end of the identifier at i, or i if none starts there.
// Any character beyond ASCII counts as a letter.
func (in *input) identifierEnd(i int) int {
	if in.is(i, digit) {
		return i
	}
	for i = in.skip(i, wordChar); in.at(i) >= utf8.RuneSelf; {
		i = in.skip(i+1, wordChar)
	}
	return i
}

func (in *input) startsIdentifier(i int) bool {
	return in.is(i, letter|underscore) || in.at(i) >= utf8.RuneSelf
}
