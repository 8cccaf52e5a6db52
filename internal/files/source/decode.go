package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/internal/files/secret"
	"sindexer/internal/files/walk"
	"sindexer/internal/parse/lang"
)

// Decode turns the bytes of the file at a path into text. It may change them, and the text may share their memory.
func Decode(path string, raw []byte) Text {
	text := decode(path, raw)
	if text.Skip != "" {
		return text
	}
	if walk.SecretContent(text.Bytes) {
		return Text{Hash: text.Hash, Skip: walk.Secret}
	}
	secret.Mask(path, text.Bytes)
	text.Verbatim = Hash(text.Bytes) == text.Hash
	return text
}

// decode is Decode without the care for secrets.
func decode(path string, raw []byte) Text {
	text := Text{Bytes: raw, Hash: Hash(raw)}
	if valid := utf8.Valid(raw); !valid || bytes.HasPrefix(raw, []byte("\uFEFF")) {
		if len(raw) > sniffBytes && decode(path, raw[:sniffBytes]).Skip == Binary {
			return Text{Hash: text.Hash, Skip: Binary}
		}
		text.Bytes, _, _ = transform.Bytes(decoderFor(path, raw), raw)
		text.NotUTF8 = !valid && bytes.Contains(text.Bytes, []byte("\uFFFD"))
	}
	if looksBinary(path, text.Bytes[:min(len(text.Bytes), sniffBytes)]) {
		return Text{Hash: text.Hash, Skip: Binary}
	}
	if bytes.IndexByte(text.Bytes, '\r') >= 0 {
		lineEnd := "\r\n"
		if bytes.IndexByte(text.Bytes, '\n') < 0 { // beside line feeds, a lone return is no line end to git
			lineEnd = "\r"
		}
		text.Bytes = bytes.ReplaceAll(text.Bytes, []byte(lineEnd), []byte("\n"))
	}
	return text
}

// decoderFor returns what turns a file into UTF-8, given its start. It never fails, but replaces what it cannot read.
func decoderFor(path string, start []byte) transform.Transformer {
	return transform.Chain(unicode.BOMOverride(declaredEncoding(path, start).NewDecoder()), quickUTF8{unicode.UTF8.NewDecoder()})
}

// quickUTF8 copies valid text at once, where the decoder that it wraps goes byte by byte.
type quickUTF8 struct{ transform.Transformer }

func (q quickUTF8) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return copy(dst, src), len(src), nil
	}
	return q.Transformer.Transform(dst, src, atEOF)
}

// looksBinary goes by zero bytes, as git does, but lets a file that is named as text have a few. Compressed data has
// just as few, and is told by its other bytes, of which about half are not text.
func looksBinary(path string, start []byte) bool {
	zeros := bytes.Count(start, []byte{0})
	if zeros == 0 {
		return false
	}
	const bytesPerStray = 16
	return !lang.IsNamedAsText(path) || zeros+bytes.Count(start, []byte("\uFFFD")) > 1+len(start)/bytesPerStray
}

// declaredEncoding returns the encoding that a file declares in the way of its format. Without one, bytes stay as they are.
func declaredEncoding(path string, raw []byte) encoding.Encoding {
	for _, name := range lang.DeclaredEncodings(path, raw[:min(len(raw), sniffBytes)]) {
		// Python writes latin-1, euc_jp and cp932 for the web's latin1, euc-jp and ms932.
		name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
		page := strings.TrimPrefix(name, "cp")
		for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), "ms" + page} {
			// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
			if declared, err := htmlindex.Get(spelling); err == nil && declared != encoding.Replacement && !strings.HasPrefix(name, "utf") {
				return declared
			}
		}
	}
	return encoding.Nop
}
