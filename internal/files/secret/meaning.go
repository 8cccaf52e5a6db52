package secret

import (
	"bytes"
	"strings"
)

// meaning is what a name says about the value that is given to it.
type meaning uint8

const (
	unrelated  meaning = iota
	anyKey             // "key" alone, which is the key of a map as a rule
	ambiguous          // "token" or "key", which also name what is not secret
	credential         // "api_key" or "client_secret"
	password
)

var (
	// nameEnds has the last words of names for secrets.
	nameEnds = map[string]meaning{
		"password": password, "passwd": password, "passphrase": password, "pwd": password, "pass": password, "pw": password,
		"requirepass": password, "masterauth": password, "storepass": password, "keypass": password, "dbpass": password,
		"psk": password, "passwords": password, "keys": ambiguous, "tokens": ambiguous, "secrets": ambiguous,
		"apikey": credential, "secretkey": credential, "accesskey": credential, "privatekey": credential,
		"authtoken": credential, "accesstoken": credential, "apitoken": credential, "clientsecret": credential,
		"secret": ambiguous, "token": ambiguous, "key": ambiguous, "auth": ambiguous, "authorization": ambiguous,
		"credential": ambiguous, "credentials": ambiguous, "creds": ambiguous, "sig": ambiguous, "salt": ambiguous,
	}
	// trailingWords may follow those: SECRET_KEY_BASE, client-key-data, DB_PASSWORD_PROD.
	trailingWords = wordSet("base data value string b hex prod production staging dev live test")
	// detailWords follow them in the name of something else.
	detailWords = wordSet("id ids name hash sha checksum digest fingerprint thumbprint url uri file path arn version")
	// secretKinds make a credential of the ambiguous word after them, and publicKinds make it none.
	secretKinds = wordSet(`api access secret private auth account app application client consumer encryption signing master
		license subscription service admin shared preshared hmac jwt session cookie aes role bot refresh bearer oauth webhook
		security personal deploy`)
	publicKinds = wordSet(`public pub publishable site gpg pgp host cache idempotency page next continuation sync partition
		row primary foreign sort object routing project existing csrf xsrf cancellation websocket first second single multi
		render by`)
)

// name is the name of a setting, variable, option or element.
type name struct {
	start, end int
	meaning    meaning
	// capitals says that it is written like an environment variable.
	capitals bool
}

// interpret fills in what a name means.
func (m *masker) interpret(n name) name {
	text := m.text[n.start:n.end]
	n.capitals = !bytes.ContainsAny(text, lowerCase)
	var last, before string
	for word := range words(text) {
		if lower := strings.ToLower(string(word)); !isDigit(word[0]) && (last == "" || !trailingWords[lower] || nameEnds[last] == unrelated) {
			last, before = lower, last
		}
	}
	if before == "" && hasPrefixFold(m.ahead(max(0, n.start-len("api ")), len("api ")), "api ") {
		before = "api"
	}
	n.meaning = nameEnds[last]
	if n.meaning == unrelated && nameEnds[before] != unrelated && n.capitals && !detailWords[last] { // API_KEY_OPENAI
		n.meaning = ambiguous
	}
	switch {
	case strings.HasSuffix(last, "password"): // PGPASSWORD
		n.meaning = password
	case publicKinds[before], before == "key" && last == "token": // as in a .NET assembly's name
		n.meaning = unrelated
	case n.meaning == password && len(last) <= len("pass") && before == "" && m.syntax <= prose:
		n.meaning = credential
	case string(text) == "PASS" && m.at(n.end) == ':': // a test's verdict
		n.meaning = unrelated
	case last == "keys" && !secretKinds[before]:
		n.meaning = unrelated
	case last == "pass" && (before == "proxy" || before == "fastcgi" || before == "uwsgi"):
		n.meaning = unrelated
	case n.meaning != ambiguous:
	case secretKinds[before], n.capitals && last == "secret":
		n.meaning = credential
	case strings.HasPrefix(last, "key") && (before == "" || m.syntax <= prose) && !n.capitals && m.at(n.start-1) != '?' && m.at(n.start-1) != '&':
		n.meaning = anyKey
	}
	return n
}

// gradeNeeded is the grade from which the value of a name is masked.
func (m *masker) gradeNeeded(n name) grade {
	switch {
	case n.meaning <= ambiguous:
		return random
	case m.hasSampleValues:
		return scrambled
	case m.isConfig() && (n.meaning == password || n.capitals):
		return plain
	}
	return mixed
}
