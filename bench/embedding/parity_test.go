package embedding

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// The largest distance between two vectors, relative to their length. Adding a thousand float32 rows in another order
// can make the first, and Python rounds the vectors of a float16 model to the second.
const (
	floatTolerance = 1e-4
	halfTolerance  = 1e-3
)

func TestCorpusEqualsPython(t *testing.T) { compare(t, corpusChunks(t, maxChunks)) }

// Each character is tried within a word and alone, which shows whether it is dropped, folded or split off.
func TestEveryCharacterEqualsPython(t *testing.T) {
	var chunks [][]byte
	var chunk []byte
	for r := range rune(unicode.MaxRune + 1) {
		if utf8.ValidRune(r) {
			chunk = fmt.Appendf(chunk, "a%cb %c c ", r, r)
		}
		if r%32 == 31 {
			chunks, chunk = append(chunks, chunk), nil
		}
	}
	compare(t, chunks)
}

func TestAwkwardTextsEqualPython(t *testing.T) {
	parts := []string{
		" ", " ", "  ", "\n", "\t", "\r\n", "\v", "\x00", "\x7f", "\u0085", "\u00a0", "\u200b", "\u3000", "\ufffd",
		"[PAD]", "[UNK]", "[CLS]", "[pad]", "[", "]", "_", "-", ".", "##", "▁", "«", "。", "…", "😀", "\u0301", "\u0327",
		"get", "Name", "snake_case", "new york", "std::vector", "x", "42", "İstanbul", "ΟΔΟΣ", "Straße", "naïve", "ǅ",
		"日本語", "がぎ", "한국어", "привет", "مَرْحَبًا", "שָׁלוֹם", "नमस्ते", "สวัสดี", "Tiếng",
		strings.Repeat("long", 12), strings.Repeat("é", 51), strings.Repeat(" ", 500), strings.Repeat("a,", 100),
	}
	random := rand.New(rand.NewPCG(1, 2))
	chunks := make([][]byte, 10_000)
	for i := range chunks {
		for range random.IntN(2 << (i % 8)) {
			chunks[i] = append(chunks[i], parts[random.IntN(len(parts))]...)
		}
	}
	compare(t, chunks)
}

func compare(t *testing.T, chunks [][]byte) {
	model, python := open(t, install(t)), startPython(t, chunks)
	python.send(t, "dump")
	vectors, err := model.EmbedChunks(t.Context(), chunks)
	check(t, err)
	var tokens, foreign, different int
	var worst float64
	for i, chunk := range chunks {
		var want struct {
			Tokens []uint32
			Vector []float64
			Half   bool
		}
		check(t, python.answers.Decode(&want))
		ids, err := model.Tokens(chunk)
		check(t, err)
		tolerance, distance := floatTolerance, relativeDistance(vectors[i], want.Vector)
		if want.Half {
			tolerance = halfTolerance
		}
		if same := slices.Equal(ids, want.Tokens); !same || !(distance <= tolerance) {
			if different++; different <= 5 {
				t.Errorf("%+.200q: equal tokens: %t, distance: %g", chunk, same, distance)
			}
		}
		if tokens, worst = tokens+len(ids), max(worst, distance); utf8.RuneCount(chunk) < len(chunk) {
			foreign++
		}
	}
	t.Logf("%d texts (%d beyond ASCII), %d tokens: %d texts differ, and the largest relative distance is %.1g",
		len(chunks), foreign, tokens, different, worst)
}

func relativeDistance(got []float32, want []float64) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	var distance, length float64
	for i, x := range want {
		distance += (float64(got[i]) - x) * (float64(got[i]) - x)
		length += x * x
	}
	return math.Sqrt(distance / max(length, math.SmallestNonzeroFloat64))
}
