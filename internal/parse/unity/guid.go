package unity

import (
	"bytes"
	"strings"
)

// GUID identifies an asset: 32 hexadecimal digits in lower case.
type GUID string

const (
	guidLength = 32
	// In a listing a GUID is written as a number, which a tokenizer keeps in one piece.
	numberPrefix = "0x"
	markPrefix   = "guid:" + numberPrefix
)

// ParseGUID accepts a GUID in any case, with or without "GUID:" in front.
func ParseGUID(text string) (GUID, bool) {
	text = strings.TrimPrefix(strings.TrimSpace(strings.TrimPrefix(strings.ToLower(text), "guid:")), numberPrefix)
	return GUID(text), len(text) == guidLength && startsWithGUID([]byte(text))
}

func startsWithGUID(text []byte) bool {
	if len(text) < guidLength {
		return false
	}
	for _, c := range text[:guidLength] {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}

// Word returns the word that stands for the GUID in a listing.
func (g GUID) Word() string { return numberPrefix + string(g) }

// IsBuiltIn reports whether the GUID is that of a resource that comes with the engine.
func (g GUID) IsBuiltIn() bool { return strings.HasPrefix(string(g), "0000000000000000") }

// encryptedPrefix starts the stand-in for a GUID that a .meta file holds in encrypted base64, as Tuanjie, Unity's
// edition for China, writes it. Scenes hold the plain GUID, so the two cannot be matched.
const encryptedPrefix = "ffffffffffffffff"

// IsEncrypted reports whether the GUID only stands in for one that cannot be read.
func (g GUID) IsEncrypted() bool { return strings.HasPrefix(string(g), encryptedPrefix) }

// ReplaceGUIDs returns a copy of a part of a listing with a name in the place of each GUID.
func ReplaceGUIDs(text []byte, name func(GUID) string) []byte {
	out := make([]byte, 0, len(text))
	for {
		before, after, found := bytes.Cut(text, []byte(markPrefix))
		switch out = append(out, before...); {
		case !found:
			return out
		case startsWithGUID(after):
			out, text = append(out, name(GUID(after[:guidLength]))...), after[guidLength:]
		default:
			out, text = append(out, markPrefix...), after
		}
	}
}
