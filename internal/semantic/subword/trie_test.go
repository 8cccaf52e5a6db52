package subword

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTrieFindsTheLongestKey(t *testing.T) {
	texts := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.ByteMax(3), rapid.Byte()), 0, 5),
		func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		var keys [vocabularies][]string
		var entries [vocabularies][]entry
		for v := range vocabularies {
			keys[v] = rapid.SliceOfN(texts, 0, 60).Draw(t, "keys")
			for i, key := range keys[v] {
				entries[v] = append(entries[v], entry{key, uint32(i)})
			}
		}
		built, suffix := trieAt(buildTrie(entries).bytes()), texts.Draw(t, "suffix")
		for v := range vocabularies {
			for _, text := range slices.Concat(keys[:]...) {
				text += suffix
				var wantValue, wantLength int
				for i, key := range keys[v] {
					if strings.HasPrefix(text, key) && len(key) > wantLength {
						wantValue, wantLength = i, len(key)
					}
				}
				if value, length := built.longest(rootOf(v), []byte(text)); int(value) != wantValue || length != wantLength {
					t.Fatalf("%q: got %d, %d, want %d, %d", text, value, length, wantValue, wantLength)
				}
			}
		}
	})
}
