package server

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func decodeToolResult(t *testing.T, reply any, failure error) message {
	return parseMessage(t, string(encodeResponse(json.RawMessage(`"a"`), newToolResult(reply, failure), nil)))
}

func TestTextIsTheStructuredContent(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`"`, `\`, "\n", "\x00", "\xff", "<", "é", "\u2028", "a"})
	rapid.Check(t, func(rt *rapid.T) {
		pattern := strings.Join(rapid.SliceOf(pieces).Draw(rt, "pieces"), "")
		content := strings.Repeat(pattern, rapid.IntRange(1, 99).Draw(rt, "n"))
		got := decodeToolResult(t, []string{content}, nil).Result
		if text := got.Content[0].Text; text != string(got.StructuredContent) || !utf8.Valid(got.StructuredContent) {
			rt.Fatalf("text %q, structured content %q", text, got.StructuredContent)
		}
		if back := convert[[]string](json.RawMessage(got.Content[0].Text))[0]; back != string([]rune(content)) {
			rt.Fatalf("%q came back as %q", content, back)
		}
	})
}

func TestFailureHasOnlyText(t *testing.T) {
	for want, got := range map[string]message{
		`no "such" file`:               decodeToolResult(t, StatsReply{}, errors.New(`no "such" file`)),
		"json: unsupported value: NaN": decodeToolResult(t, math.NaN(), nil),
	} {
		if r := got.Result; !r.IsError || r.StructuredContent != nil || r.Content[0].Text != want {
			t.Errorf("result = %+v, want the error %q", r, want)
		}
	}
}
