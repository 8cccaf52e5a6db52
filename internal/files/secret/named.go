package secret

import (
	"bytes"
	"strings"

	"sindexer/internal/lazy"
)

var (
	nameEnders = setOf("*[ \r\n\t\"'`\\=:>(<]")
	bareBytes  = allBut(" \t\r\n\"'`")
	// inlineBytes make up a value in a connection string, a query or a call.
	inlineBytes = allBut(" \t\r\n\"'`\\;&,<>)")
	tagText     = allBut("<\r\n")
	// valueField matches the way from a name to its value where each is a field: in XML, a property list, a list of
	// environment variables or a Terraform variable.
	valueField = lazy.Regexp(`^(?:["']?,?\s+["']?[vV]alue["']?\s*[:=][ \t]*|</(?:key|name)>\s*<(?:string|value)>` +
		`|"\s*\{[^{}]*?\bdefault\s*=\s*)`)
	// annotation matches a type between a name and the sign that assigns to it.
	annotation = lazy.Regexp(`^(?::? ?&?(?:'static )?(?:Optional\[|Final\[|Secret)?[sS]tr(?:ing)?[\]?]?|\[\d*\]) *= *`)
)

// namedValue masks the value that is given to the name around a place, if that is a name for a secret.
func (m *masker) namedValue(at int) {
	end := at
	for end < at+maxLead/4 && urlSafe[m.at(end)] {
		end++
	}
	if !nameEnders[m.at(end)] {
		return
	}
	// Most names have no literal after them, and that is the quicker thing to see.
	n := name{start: m.skipBack(at, dotted), end: end}
	start, form := m.valueAfter(n)
	if form == noValue {
		return
	}
	start, end, literal := m.valueAt(n, start, form)
	if end-start < 6 && form != assigned {
		return
	}
	if n = m.interpret(n); n.meaning == unrelated || n.meaning == anyKey && !m.isLongKey(start, end) {
		return
	}
	least := m.gradeNeeded(n)
	switch value := m.text[start:end]; {
	case m.syntax == bareConfig && form == assigned && len(value) <= 2 && len(bytes.Trim(value, "|>-+")) == 0:
		m.hideLinesBelow(n.start, least)
	case literal:
		m.hideLiteral(n, start, end, least)
	case !bytes.ContainsAny(value, "([{") && !contains(value, "..."):
		m.hideUnlessVariable(start, start+len(bytes.TrimRight(value, ".")), least)
	}
}

// hideUnlessVariable masks a bare value in code or prose, if it is nothing that a person would call a variable.
func (m *masker) hideUnlessVariable(start, end int, least grade) {
	isMember := bytes.ContainsAny(m.text[start:end], ".:")
	switch isText := m.syntax == prose || m.inString(start); {
	case isText && !isMember:
		m.hideIf(start, end, max(least, mixed))
	case isText, !isMember && (m.at(start-1) == '=' || m.inComment(start)):
		m.hideIf(start, end, max(least, scrambled))
	}
}

// isLongKey reports whether a value is as long as a cryptographic key, and is neither a hash nor an identifier.
func (m *masker) isLongKey(start, end int) bool {
	value := m.text[start:end]
	return !m.hasSampleValues && len(value) >= 32 && m.skip(start, base64Bytes) >= end && bytes.ContainsAny(value, upperCase) &&
		bytes.ContainsAny(value, lowerCase)
}

// form is how a value is joined to its name.
type form uint8

const (
	noValue  form = iota
	assigned      // name = value, or name: value
	argument      // name("value"), or ("name", "value")
	spaced        // name value
	element       // <name>value</name>
)

// valueAfter returns where the value of a name starts.
func (m *masker) valueAfter(n name) (int, form) {
	if rest := m.ahead(n.end, 2*maxLead); m.isConfig() && (contains(rest, "alue") || contains(rest, "default") || m.at(n.end) == '<') {
		if way := valueField().Find(rest); way != nil && way[len(way)-1] == '>' {
			return n.end + len(way), element
		} else if way != nil {
			return n.end + len(way), assigned
		}
	}
	at := n.end
	if m.at(at) == '\\' {
		at++
	}
	closed := quotes[m.at(at)]
	if closed {
		at++
	}
	switch {
	case m.has(at, "]"):
		at++
	case m.syntax == prose && m.has(at, "**:"): // a name in bold
		at += len("**")
	case m.syntax == prose && m.has(at, ":** "):
		return at + len(":** "), assigned
	}
	if rest := m.ahead(at, 32); m.syntax <= prose && bytes.IndexByte(rest, '=') > 1 && (contains(rest, "tr") || rest[0] == '[') {
		if way := annotation().Find(rest); way != nil {
			return at + len(way), assigned
		}
	}
	next := m.skip(at, blanks)
	switch c := m.at(next); {
	case m.has(next, "=="), m.has(next, "::"):
		return 0, noValue
	case m.has(next, "=>"), m.has(next, ":="), m.has(next, "?="), m.has(next, ":-"), m.has(next, "||"), m.has(next, "??"):
		return m.skip(next+2, blanks), assigned
	case c == '=', c == ':':
		return m.skip(next+1, blanks), assigned
	case c == '>' && next == at && (closed || m.at(n.start-1) == '<' || m.at(n.start-1) == ':'):
		return next + 1, element
	case c == '(' && !closed, c == ',' && closed && (m.at(m.skipBack(n.start-1, blanks)-1) == '(' || m.has(n.start, "--")):
		return m.skip(next+1, blanks), argument
	case next > n.end && at == n.end:
		return next, spaced
	}
	return 0, noValue
}

// valueAt returns the bounds of a value, and whether it is sure to be a literal.
func (m *masker) valueAt(n name, at int, how form) (start, end int, literal bool) {
	if how == element {
		if m.has(at, "<![CDATA[") {
			at += len("<![CDATA[")
			return at, at + max(0, bytes.Index(m.ahead(at, maxLead), []byte("]]>"))), true
		}
		if end = m.skip(at, tagText); !m.has(end, "</") {
			return at, at, false
		}
		return at, end, true
	}
	switch {
	case m.has(at, "String::from("), m.at(at) == '[' && quotes[m.at(at+1)] && m.at(n.end-1)|0x20 == 's':
		at += bytes.IndexAny(m.text[at:], "([") + 1
	case m.syntax == code && m.at(at) == '(': // a formatter has moved a long string to a line of its own
		at = m.skip(at+1, whitespace)
	case m.syntax != bareConfig && how != spaced && whitespace[m.at(at)] && quotes[m.at(m.skip(at, whitespace))]:
		at = m.skip(at, whitespace)
	}
	if start, end, ok := m.quoted(at); ok {
		// The quote may be the end of a string, as in "password=" + password + ";".
		isJoint := strings.IndexByte(".+,)", m.at(start)) >= 0 && !quotes[m.at(n.end)] && m.inString(at)
		if isJoint || how == spaced && (m.text[end] == '`' || gradeOf(m.text[start:end]) < mixed) {
			return at, at, false
		}
		return start, end, true
	}
	lead := m.text[m.skipBack(n.start, inLine):n.start]
	switch {
	case how == argument, bytes.HasSuffix(lead, []byte("alias ")):
		return at, at, false
	case how == spaced:
		end = m.skip(at, bareBytes)
		isOption := m.has(n.start, "--")
		isDirective := m.syntax == bareConfig && !inLine[m.at(end)] &&
			(len(bytes.TrimSpace(lead)) == 0 || string(lead) == "ENV " || contains(lead, " login "))
		if !isOption && !isDirective || gradeOf(m.text[at:end]) < mixed {
			return at, at, false
		}
		return at, end, true
	case m.at(at-1) == '=' && (m.at(n.start-1) == '?' || m.at(n.start-1) == '&'):
		return at, m.skip(at, inlineBytes), m.isConfig() || m.inString(at)
	case m.at(at-1) == '=' && m.inConnectionString(lead, at):
		value, _, _ := bytes.Cut(m.text[at:m.skip(at, connectionBytes)], []byte("</"))
		return at, at + len(value), true
	case m.syntax == bareConfig && !m.inComment(n.start) && (m.at(at-1) == '=' || !m.inString(at)):
		end = m.skip(at, bareBytes)
		if contains(lead, "{") { // a mapping on one line, or the default of a variable
			end = at + len(bytes.TrimRight(m.text[at:end], ",}"))
		}
		if next := m.skip(end, blanks); m.at(at-1) != '=' && alphanumerics[m.at(next)] { // a sentence, or a scheme
			return at, end, false
		}
		return at, end, !m.isYAMLReference(at, end) && !contains(m.text[at:end], "(") || gradeOf(m.text[at:end]) >= scrambled && m.at(at) != '*'
	}
	return at, m.skip(at, inlineBytes), false
}

var connectionBytes = allBut(" \t\r\n\"'`\\;")

// inConnectionString reports whether a value is one of several that semicolons part, given the line ahead of its name.
func (m *masker) inConnectionString(lead []byte, at int) bool {
	if m.inString(at) {
		return contains(lead, ";") || m.at(m.skip(at, connectionBytes)) == ';'
	}
	return m.syntax != code && bytes.HasSuffix(bytes.TrimSuffix(lead, []byte(" ")), []byte(";"))
}

// isYAMLReference reports whether a bare value is an alias, an anchor or a tag.
func (m *masker) isYAMLReference(start, end int) bool {
	return strings.IndexByte("*&!", m.at(start)) >= 0 && m.skip(start+1, dotted) >= end
}

// quoted returns the bounds of what stands between quotes on one line, which may themselves be escaped.
func (m *masker) quoted(at int) (start, end int, ok bool) {
	if strings.IndexByte(`\@bru`, m.at(at)) >= 0 && quotes[m.at(at+1)] {
		at++
	}
	quote, escaped := m.at(at), m.at(at-1) == '\\'
	if !quotes[quote] {
		return 0, 0, false
	}
	for end = at + 1; end < at+maxValue && inLine[m.at(end)]; end++ {
		if c := m.text[end]; c == quote || escaped && c == '\\' && m.at(end+1) == quote {
			return at + 1, end, true
		} else if c == '\\' {
			end++
		}
	}
	return 0, 0, false
}

// inString reports whether a quote is open at a place.
func (m *masker) inString(at int) bool {
	lead := m.text[m.skipBack(at, inLine):at]
	return bytes.Count(lead, []byte(`"`))%2 == 1 || bytes.Count(lead, []byte(`'`))%2 == 1
}

func (m *masker) inComment(at int) bool {
	start := m.skip(m.skipBack(at, inLine), blanks)
	return m.has(start, "#") || m.has(start, "//")
}

// hideLiteral masks the value of a name if it has at least a grade.
func (m *masker) hideLiteral(n name, start, end int, least grade) {
	value := m.text[start:end]
	if n.meaning == password && m.isConfig() && !m.hasSampleValues && isPassphrase(value) {
		m.hide(start, end)
	}
	// A lone word with a capital is a label, or a translation: "password": "Passwort".
	isLabel := len(value) > 0 && isUpper(value[0]) && len(bytes.Trim(value[1:], lowerCase+":.!?")) == 0 && !n.capitals
	if !isLabel && !m.isArmor(start) {
		m.hideIf(start, end, least)
	}
}

func (m *masker) isArmor(at int) bool { return m.has(at, "-----") }
