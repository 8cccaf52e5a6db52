package secret

import (
	"bytes"
	"net/url"
)

var (
	authorityBytes = allBut(" \t\r\n\"'`<>\\")
	userBytes      = allBut(" \t\r\n\"'`<>\\/:?#,")
)

// passwordGrade is the grade from which a password is masked, where nothing but a literal can stand.
func (m *masker) passwordGrade() grade {
	if m.hasSampleValues {
		return scrambled
	}
	return plain
}

// hideIf masks a range if its text has at least a grade.
func (m *masker) hideIf(start, end int, least grade) {
	if start < end && gradeOf(m.text[start:end]) >= least {
		m.hide(start, end)
	}
}

// urlPassword masks the password in scheme://user:password@host, or a token in the place of the user.
func (m *masker) urlPassword(at int) {
	start := at + len("://")
	if m.has(at, `:\/\/`) {
		start = at + len(`:\/\/`)
	}
	rest := m.ahead(start, 2*maxLead)
	if bytes.IndexByte(rest, '@') < 0 {
		return
	}
	rest = rest[:(&masker{text: rest}).skip(0, authorityBytes)]
	first := bytes.IndexByte(rest, '@')
	if first < 0 {
		return
	}
	// People leave an @ in a password unescaped, so the last one ahead of the path counts.
	host := rest[first:]
	if end := bytes.IndexAny(host, "/?,;"); end >= 0 {
		host = host[:end]
	}
	end := first + bytes.LastIndexByte(host, '@')
	user, password, found := bytes.Cut(rest[:end], []byte(":"))
	if bytes.ContainsAny(user, "/?#[") {
		return
	}
	if !contains(user, "%") {
		m.hideIf(start, start+len(user), random)
	}
	afterPort := bytes.TrimLeft(password, digits)
	if !found || len(afterPort) > 0 && afterPort[0] == '/' {
		return
	}
	if text, err := url.PathUnescape(string(password)); err == nil {
		password = []byte(text)
	}
	if gradeOf(password) >= m.passwordGrade() {
		m.hide(start+len(user)+1, start+end)
	}
}

// dataSource masks the password in user:password@tcp(host) and in jdbc:oracle:thin:user/password@host.
func (m *masker) dataSource(at int) {
	start, end, separator := m.skipBack(at, authorityBytes), at, byte(':')
	if m.text[at] != '@' {
		start, separator = at, '/'
		end = at + bytes.LastIndexByte(m.text[at:m.skip(at, authorityBytes)], '@')
	}
	if i := bytes.LastIndexByte(m.text[start:max(start, end)], separator); i >= 0 {
		m.hideIf(start+i+1, end, m.passwordGrade())
	}
}

// userOption masks the password in curl's -u user:password, and in the -ppassword that follows -u user for mysql.
func (m *masker) userOption(at int) {
	if !blanks[m.at(at-1)] {
		return
	}
	start := m.skip(m.skip(at, authorityBytes)+1, quotes)
	end := m.skip(min(start, len(m.text)), userBytes)
	if m.has(end, " -p") {
		start = m.skip(m.skip(end+len(" -p"), blanks), quotes)
		if isDigit(m.at(start)) && contains(m.text[start:m.skip(start, authorityBytes)], ":") { // ports
			return
		}
	} else if start = end + 1; m.at(end) != ':' || m.at(start) == '/' {
		return
	}
	m.hideIf(start, m.skip(start, authorityBytes), max(mixed, m.passwordGrade()))
}

// passwordPhrases lead up to a password in SQL and in commands.
var passwordPhrases = []string{"identified by ", "sshpass -p ", "ConvertTo-SecureString "}

// passwordAfterPhrase masks the password that follows one of those.
func (m *masker) passwordAfterPhrase(at int) {
	for _, phrase := range passwordPhrases {
		if !hasPrefixFold(m.text[at:], phrase) {
			continue
		}
		from := at + len(phrase)
		if start, end, ok := m.quoted(from); ok && m.text[end] != '`' {
			m.hideIf(start, end, max(m.passwordGrade(), phraseGrade(m.text[at+1])))
		} else if end = m.skip(from, authorityBytes); !ok && !contains(m.text[from:end], "(") {
			m.hideIf(from, end, scrambled)
		}
	}
}

// phraseGrade takes "identified by" for SQL if it is in capitals, and else for what may be English.
func phraseGrade(letter byte) grade {
	if isUpper(letter) {
		return plain
	}
	return mixed
}

// passwordAfterUser masks the second of two strings in a call such as login("user", "password").
func (m *masker) passwordAfterUser(at int) {
	_, end, ok := m.quoted(at + bytes.IndexByte(m.text[at:], '(') + 1)
	if !ok || m.at(end+1) != ',' {
		return
	}
	if start, end, ok := m.quoted(m.skip(end+2, whitespace)); ok {
		m.hideIf(start, end, max(mixed, m.passwordGrade()))
	}
}
