package secret

import (
	"bytes"
	"encoding/binary"
)

// Mask overwrites each secret value in the text of the file at path with asterisks, in place. Lengths, line breaks and
// quotes stay, so positions hold and the code around a value parses as before. Other text is not touched.
//
// The rules are our own because the scanners that exist as libraries run a regular expression for each rule, at many
// times the cost of indexing: see docs/secrets.md. Here one pass finds the few places at which a rule can apply.
func Mask(path string, text []byte) {
	m := masker{text: text, file: classify(path)}
	m.run()
}

// masker holds a text while it is masked.
type masker struct {
	text []byte
	file
	changed bool
}

// A trigger is a piece of text, in any case, at which a rule is tried. It has at least three bytes.
type trigger struct {
	text string
	rule func(m *masker, at int)
}

var (
	// slots maps the hash of three bytes to a place in triggers, or to zero if no trigger starts with them.
	slots    [1 << slotBits]uint8
	triggers = [256][]trigger{}
)

const slotBits = 14

func init() {
	used := uint8(0)
	add := func(rule func(*masker, int), texts ...string) {
		for _, text := range texts {
			slot := &slots[slotOf(binary.LittleEndian.Uint32([]byte(text+" ")))]
			if *slot == 0 {
				used++
				*slot = used
			}
			triggers[*slot] = append(triggers[*slot], trigger{text, rule})
		}
	}
	for _, format := range tokenFormats {
		add(format.mask, format.prefix)
	}
	add((*masker).armoredKey, "key--", "key --", "key block", "key%20block", "key+block", "key%2d")
	add((*masker).bareKey, bareKeyStarts...)
	add((*masker).encodedFile, encodedFileStarts...)
	add((*masker).webToken, "eyJ")
	add((*masker).urlPassword, "://", `:\/`)
	add((*masker).dataSource, "@tcp(", "@unix(", ":thin:")
	add((*masker).userOption, "-u ", "--user ")
	add((*masker).authorization, "bearer ", "basic ", "token ")
	add((*masker).passwordAfterPhrase, passwordPhrases...)
	add((*masker).passwordAfterUser, "auth=(", "auth(", "login(", "credential(", "credentials(")
	add((*masker).kubernetesSecret, "secret")
	add((*masker).namedValue, "pass", "pwd", "_pw", "secret", "token", "key", "auth", "cred", "sig=", "salt", "psk")
}

// slotOf hashes the first three of four bytes, without their case.
func slotOf(four uint32) uint32 { return (four<<8 | 0x20202000) * 0x9E3779B1 >> (32 - slotBits) }

func (m *masker) run() {
	for at := nextTrigger(m.text, 0); at >= 0; at = nextTrigger(m.text, at+1) {
		for _, t := range triggers[slots[slotOf(binary.LittleEndian.Uint32(m.text[at:]))]] {
			if hasPrefixFold(m.text[at:], t.text) {
				t.rule(m, at)
			}
		}
	}
}

// nextTriggerPortable returns the first place from at on where a trigger may start, or -1. Most of the time is spent here.
func nextTriggerPortable(text []byte, at int) int {
	for ; at+8 <= len(text); at += 6 {
		w := binary.LittleEndian.Uint64(text[at:])
		if slots[slotOf(uint32(w))]|slots[slotOf(uint32(w>>8))]|slots[slotOf(uint32(w>>16))]|
			slots[slotOf(uint32(w>>24))]|slots[slotOf(uint32(w>>32))]|slots[slotOf(uint32(w>>40))] != 0 {
			break
		}
	}
	for ; at+4 <= len(text); at++ {
		if slots[slotOf(binary.LittleEndian.Uint32(text[at:]))] != 0 {
			return at
		}
	}
	return -1
}

// hide masks a range, but for its line breaks.
func (m *masker) hide(start, end int) {
	for i := start; i < end; i++ {
		if c := m.text[i]; c != '\n' && c != '\r' {
			m.text[i], m.changed = '*', true
		}
	}
}

// at returns a byte of the text, which is taken to lie between line breaks.
func (m *masker) at(i int) byte {
	if i < 0 || i >= len(m.text) {
		return '\n'
	}
	return m.text[i]
}

// ahead returns at most limit bytes from a place on.
func (m *masker) ahead(at, limit int) []byte {
	return m.text[min(at, len(m.text)):min(at+limit, len(m.text))]
}

// has reports whether the text goes on with prefix at a place.
func (m *masker) has(at int, prefix string) bool { return string(m.ahead(at, len(prefix))) == prefix }

// skip returns the end of the run of bytes in a set that starts at a place. No rule looks at a longer run than maxValue.
func (m *masker) skip(at int, set *byteSet) int {
	for end := min(len(m.text), at+maxValue); at < end && set[m.text[at]]; {
		at++
	}
	return at
}

// skipBack returns the start of the run of bytes in a set that ends at a place, looking back no further than maxLead.
func (m *masker) skipBack(at int, set *byteSet) int {
	for start := max(0, at-maxLead); at > start && set[m.text[at-1]]; {
		at--
	}
	return at
}

// startsWord reports whether no letter or digit leads up to a place, other than those of an escape such as \n or %3D.
func (m *masker) startsWord(at int) bool {
	return !alphanumerics[m.at(at-1)] || m.at(at-2) == '\\' || m.at(at-3) == '%'
}

const (
	maxValue = reach / 4
	maxLead  = 200
)

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

func allBut(others string) *byteSet {
	set := setOf(others)
	for c := range set {
		set[c] = !set[c]
	}
	return set
}

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
	alphanumeric = lowerCase + upperCase + digits
)

var (
	alphanumerics = setOf(alphanumeric)
	base64Bytes   = setOf(alphanumeric + "+/=")
	urlSafe       = setOf(alphanumeric + "-_")
	dotted        = setOf(alphanumeric + "-_.")
	blanks        = setOf(" \t")
	whitespace    = setOf(" \t\r\n")
	quotes        = setOf("\"'`")
	inLine        = allBut("\r\n")
)

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func contains(text []byte, part string) bool { return bytes.Contains(text, []byte(part)) }

func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if text[i]|0x20 != prefix[i]|0x20 {
			return false
		}
	}
	return true
}
