package render

import (
	"errors"
	"strings"
)

// briefError is an error whose message needs no more shortening.
type briefError struct {
	message string
	cause   error
}

func (e *briefError) Error() string { return e.message }

func (e *briefError) Unwrap() error { return e.cause }

// Brief returns err with a message of one short line, or a few such lines if it joins several errors, so that no error
// echoes a long input. The errors that it wraps can still be told apart. Those of an [Engine] are brief already.
func Brief(err error) error {
	const maxJoined = 20
	if _, done := err.(*briefError); done || err == nil { //nolint:errorlint // what wraps it may be long
		return err
	}
	message := err.Error()
	short := BriefLine(message)
	if short == message {
		return err
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == message {
		var lines []string
		for _, part := range joined.Unwrap()[:min(len(joined.Unwrap()), maxJoined)] {
			lines = append(lines, Brief(part).Error())
		}
		short = strings.Join(lines, "\n")
	}
	return &briefError{short, err}
}

// BriefLine cuts the middle out of a message that is long or has several lines. Its start says what is wrong, and its
// end what to do.
func BriefLine(message string) string {
	const longest, headBytes, tailBytes = 600, 160, 240
	head, tail := len(message), 0
	if len(message) > longest {
		head, tail = headBytes, len(message)-tailBytes
	}
	if first := strings.IndexByte(message, '\n'); first >= 0 {
		head, tail = min(head, first), max(tail, strings.LastIndexByte(message, '\n')+1)
	}
	if tail == 0 {
		return message
	}
	return strings.ToValidUTF8(message[:head]+"…"+message[tail:], "")
}

// WholeError returns an error that [Brief] leaves as it is.
func WholeError(message string) error { return &briefError{message: message} }
