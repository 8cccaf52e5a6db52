package secret

import "bytes"

const (
	// maxGap is how much other text may lie between the lines of a key: armor headers, quotes, calls to append.
	maxGap = 256
	// The shortest base64 that counts as a line of a key, on a line of its own and in the midst of code.
	minBareLine   = 16
	minQuotedLine = 40
)

// Redact overwrites the body of each PEM, OpenSSH or PGP private key in text with spaces. Line breaks, quotes and
// escapes stay, so the code around a key parses as before. Markers without key material are left alone.
func Redact(text []byte) {
	for text = afterKeyHeader(text); text != nil; text = afterKeyHeader(text) {
		end := bytes.Index(text, []byte("----"))
		if end < 0 {
			end = len(text)
		}
		redactBody(text[:end], bytes.HasPrefix(bytes.TrimLeft(text[end:], "- "), []byte("END ")))
	}
}

// afterKeyHeader returns what follows the first "-----BEGIN ... PRIVATE KEY-----", or nil.
func afterKeyHeader(text []byte) []byte {
	const label, longestLead = "PRIVATE KEY", len("---- BEGIN SSH2 ENCRYPTED ")
	for from := 0; ; {
		// Searching from the rare "V" stops far less often than from the "P".
		found := bytes.Index(text[from:], []byte(label[3:]))
		if found < 0 {
			return nil
		}
		from += found + len(label[3:])
		lead := text[max(0, from-len(label)-longestLead):from]
		rest := bytes.TrimPrefix(bytes.TrimPrefix(text[from:], []byte(" BLOCK")), []byte(" "))
		if contains(lead, "BEGIN ") && bytes.HasSuffix(lead, []byte(label)) && bytes.HasPrefix(rest, []byte("----")) {
			for len(rest) > 0 && rest[0] == '-' {
				rest = rest[1:]
			}
			return rest
		}
	}
}

// redactBody blanks the key's lines. The last may be of any length, so it is known by the footer that follows.
func redactBody(body []byte, hasFooter bool) {
	keyEnd := 0
	for start, end := nextRun(body, 0); start < len(body) && start-keyEnd <= maxGap; start, end = nextRun(body, end) {
		if isKeyLine(body, start, end) {
			blank(body[start:end])
			keyEnd = end
		}
	}
	if !hasFooter || keyEnd == 0 || len(body)-keyEnd > maxGap {
		return
	}
	for start, end := nextRun(body, keyEnd); start < len(body); start, end = nextRun(body, end) {
		isPunctuation := len(bytes.Trim(body[start:end], "+/=")) == 0
		isCall := end < len(body) && (body[end] == '.' || body[end] == '(')
		if !isPunctuation && !isCall {
			blank(body[start:end])
		}
	}
}

// nextRun finds the next run of base64 at or after from. The letter of an escape such as \n is not part of one,
// and JSON's \/ is.
func nextRun(text []byte, from int) (start, end int) {
	for start = from; start < len(text) && !isBase64(text[start]); start++ {
		if text[start] == '\\' && start+1 < len(text) && text[start+1] != '\\' {
			start++
		}
	}
	end = start
	for end < len(text) && (isBase64(text[end]) || bytes.HasPrefix(text[end:], []byte(`\/`))) {
		end++
	}
	return start, end
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/' || c == '='
}

func isKeyLine(body []byte, start, end int) bool {
	run := body[start:end]
	if len(run) < minBareLine {
		return false
	}
	before, after := bytes.TrimRight(body[:start], " \t"), body[end:]
	startsLine := bytes.HasSuffix(before, []byte("\n")) || bytes.HasSuffix(before, []byte(`\n`))
	endsLine := len(after) == 0 || after[0] == '\n' || after[0] == '\r' || after[0] == '\\'
	return startsLine && endsLine || len(run) >= minQuotedLine && looksRandom(run)
}

// looksRandom tells base64, in which four characters in ten are capitals, from long names and URLs.
func looksRandom(run []byte) bool {
	capitals := 0
	for _, c := range run {
		if 'A' <= c && c <= 'Z' {
			capitals++
		}
	}
	return capitals*8 >= len(run) && (len(run) >= 60 || bytes.ContainsAny(run, "0123456789+/"))
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
