package secret

import (
	"bytes"
	"encoding/base64"
	"slices"

	"sindexer/internal/lazy"
)

const (
	// maxGap is how much other text may lie between the lines of a key: armor headers, quotes, calls to append.
	maxGap = 256
	// minKeyLine is the shortest base64 that counts as a line of a key in itself.
	minKeyLine = 16
)

// keyHeader matches the line that opens a PEM, OpenSSH or PGP private key, also when it is URL-encoded.
var keyHeader = lazy.Regexp(`BEGIN(?:[ +]|%20)[A-Z\d +%]{0,20}PRIVATE(?:[ +]|%20)KEY(?:(?:[ +]|%20)BLOCK)? ?(?:-|%2D){4,5}`)

// armoredKey masks the body of the key whose header has the word KEY at a place. Markers without key material, and
// code between them, are left alone.
func (m *masker) armoredKey(at int) {
	from := max(0, at-len("BEGIN%20SSH2%20ENCRYPTED%20PRIVATE%20"))
	if header := keyHeader().FindIndex(m.ahead(from, at-from+len("KEY%20BLOCK%2D%2D%2D%2D%2D"))); header != nil {
		m.hideKey(from+header[1], true)
	}
}

// hideKey masks the lines of base64 from a place on, however they are quoted, joined and wrapped.
func (m *masker) hideKey(from int, armored bool) {
	body := m.ahead(from, maxValue)
	if end := bytes.Index(body, []byte("----")); end >= 0 {
		body = body[:end]
	}
	var pieces [][2]int // short runs since the last line, which are part of the key if more of it follows
	hidePieces := func() {
		for _, piece := range pieces {
			m.hide(from+piece[0], from+piece[1])
		}
		pieces = pieces[:0]
	}
	keyEnd := 0
	for start, end := nextRun(body, 0); start < len(body); start, end = nextRun(body, end) {
		run := body[start:end]
		if start-keyEnd > maxGap || !armored && bytes.ContainsAny(body[keyEnd:start], ":=<") {
			return
		}
		switch next := m.at(from + end); {
		case next == '.' || next == '(' || len(bytes.Trim(run, "+/=")) == 0:
		case len(run) >= minKeyLine && !isReadable(run) && !isHex(run) && !isPlaceholder(run) || len(run) >= 60 && keyEnd > 0:
			hidePieces()
			m.hide(from+start, from+end)
			keyEnd = end
		case keyEnd > 0 && !blanks[next] && run[len(run)-1] == '=' && (len(run)%4 == 0 || armored) && !alphanumerics[m.at(from+end+1)]:
			m.hide(from+start, from+end)
		case keyEnd > 0 && armored && (!isReadable(run) || run[len(run)-1] == '=' || !blanks[next]):
			pieces = append(pieces, [2]int{start, end})
		}
	}
	if contains(m.ahead(from+len(body), len("-----END")), "END") && len(pieces) <= 2 { // the last line, and a checksum
		hidePieces()
	}
}

func isHex(run []byte) bool { return len(bytes.Trim(run, digits+"ABCDEF")) == 0 }

// nextRun finds the next run of base64 at or after from. The letter of an escape such as \n is not part of one, while
// JSON's \/ and the escapes of a URL are.
func nextRun(text []byte, from int) (start, end int) {
	for start = from; start < len(text) && !base64Bytes[text[start]]; start++ {
		if text[start] == '\\' && start+1 < len(text) && text[start+1] != '\\' {
			start++
		}
	}
	end = start
	for end < len(text) && (base64Bytes[text[end]] || text[end] == '%' || bytes.HasPrefix(text[end:], []byte(`\/`))) {
		end++
	}
	return start, end
}

// bareKeyStarts are how keys begin in base64: RSA and PKCS #8 or #12, the elliptic curves, and OpenSSH.
var bareKeyStarts = []string{"MII", "MIG", "MHcCAQEE", "MHQCAQEE", "MEECAQAw", "MC4CAQAw", "b3BlbnNzaC1rZXktdjE"}

// bareKey masks a private key that has no header.
func (m *masker) bareKey(at int) {
	if !m.startsWord(at) || m.inEncodedData(at) || m.skip(at, base64Bytes) < at+2*minKeyLine {
		return
	}
	der := decodeBase64(m.ahead(at, 2*minKeyLine))
	if len(der) < minKeyLine {
		return
	}
	// A private key is a sequence that starts with a small version number. A certificate or a public key is not.
	first := der[2:]
	if der[1] == 0x81 || der[1] == 0x82 {
		first = first[der[1]&3:]
	}
	if der[0] == 0x30 && first[0] == 2 && first[1] == 1 && first[2] <= 3 || bytes.HasPrefix(der, []byte("openssh-key-v1")) {
		m.hideKey(at, false)
	}
}

// encodedFileStarts are how PEM, JSON and a kubeconfig begin in base64.
var encodedFileStarts = []string{"LS0tLS1CRUdJTi", "eyJ", "ewog", "ewoJ", "ew0K", "YXBpVmVyc2lvbj"}

// encodedFile masks a file in base64, on one line or wrapped, if it holds a secret.
func (m *masker) encodedFile(at int) {
	if !m.startsWord(at) || m.at(at-1) == '+' || m.at(at-1) == '/' {
		return
	}
	end := m.skip(at, base64Bytes)
	lines, encoded := [][2]int{{at, end}}, slices.Clone(m.text[at:end])
	for width := end - at; width >= 60 && end-lines[len(lines)-1][0] == width && end < at+maxValue/2; {
		start := m.skip(end, whitespace)
		if end = m.skip(start, base64Bytes); start == end || inLine[m.at(end)] {
			break
		}
		lines, encoded = append(lines, [2]int{start, end}), append(encoded, m.text[start:end]...)
	}
	inner := masker{text: decodeBase64(encoded), file: file{syntax: bareConfig, hasSampleValues: true}}
	isStore := Content(inner.text)
	if inner.run(); isStore || inner.changed {
		for _, line := range lines {
			m.hide(line[0], line[1])
		}
	}
}

// decodeBase64 decodes as much of a text as is valid.
func decodeBase64(text []byte) []byte {
	decoded, _ := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	return decoded
}
