package secret

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"sindexer/internal/lazy"
)

// grade says how much a value looks like a secret in itself. The less its surroundings say, the higher a grade it needs.
type grade uint8

const (
	harmless  grade = iota // a placeholder, a reference, a path or a sentence
	plain                  // words or a number: "correcthorse"
	mixed                  // words with digits or signs: "Summer2024!"
	scrambled              // not made of words: "x7Kp2mQz"
	random                 // scrambled, and as long as a generated key
)

var (
	// stockWords make up the values that stand for a secret without being one.
	stockWords = wordSet(`password passwd pass pwd pw passphrase secret secrets token key api access auth client private
		app db database user username name admin root guest test testing dev demo local default my the a an some new old
		foo bar baz foobar fake hashed abc xyz p ssw rd ssword word value string str text true false null none nil undefined empty required
		optional hidden masked boolean number integer object enabled disabled always never prompt ignore inherit include
		postgres postgresql mysql mariadb redis mongo rabbitmq minio minioadmin elastic bearer basic oauth x not no set
		is wrong invalid bad valid id sha md base hash encrypted plain plaintext environment env read write`)
	// placeholderWords mark a value as one that is yet to be filled in.
	placeholderWords = []string{
		"example", "changeme", "change_me", "change-me", "changeit", "changethis", "placeholder", "redacted", "dummy", "xxxxx",
		"your_", "your-", "replace", "_here", "-here", "***", `\x00\x00`, lowerCase + lowerCase, "...", "…", "•",
	}
	// stockName matches the likes of "mypass" and "dbsecret".
	stockName        = lazy.Regexp(`^(my)?[a-z]{0,6}(pass|passwd|password|secret|token|key)$`)
	aboutPassword    = lazy.Regexp(`pass|secret|[.:$]|\b(the|your|must|is|be|of|to|or|not|at)\b`)
	surelyNotLiteral = lazy.Regexp(`\$\{\w+[}:.]|\$\(\w+[ )]|\{\{.*\}\}|^\$(\d|argon|apr)\w*\$|^pbkdf2|^ENC[\[(]|^\{\w+\}|\[\w-\w|://|^arn:` +
		`|^(\.{0,2}|~)/[a-z_.-]{2,}/|\.(pem|key|json|p12)$`)
	// notLiteral matches references, templates, patterns, paths, URLs and values that are encrypted or hashed.
	notLiteral = lazy.Regexp(`\$[{(]|\{\{|[#%]\{|\{%|<%|%\(|^\$[A-Za-z_][A-Za-z_.:]*\d?$|^\$[A-Z_][A-Z_\d]*\b|^\$\$?\w+[.\[:_]` +
		`|^\$(\d|argon|apr)\w*\$|^pbkdf2|^%\w+%$|%[sv]\b|\{\w*\}|^[<\[{(].*[>\]})]$|^@.*@$|^__.*__$|^ENC[\[(]|^\^|\\[dws]|\[\w-\w` +
		`|^(\.{1,2}|~)/|^/[a-z_.-]+(/|$)|^%2F[a-z]{3}|^[A-Za-z]:\\|://|^(arn|env|file|vault|ref|classpath|sha\d+):|^@\w+[/.]|^projects/` +
		`|\.(pem|key|crt|json|txt|ya?ml|p12|jks|html?|php|[jt]s|py|md)$|^[~^<>=v]*\d+\.\d+(\.|$)`)
)

func gradeOf(value []byte) grade {
	if len(value) < 6 || bytes.ContainsAny(value, " \t") {
		return harmless
	}
	if value = value[:min(len(value), maxLead)]; isPlaceholder(value) {
		return harmless
	}
	var letters, numerals, signs, capitals int
	for _, c := range value {
		switch {
		case isUpper(c):
			capitals++
			letters++
		case isLower(c):
			letters++
		case isDigit(c):
			numerals++
		case strings.IndexByte("!@#$%^&*+?~", c) >= 0:
			signs++
		}
	}
	var result grade
	readable := isReadable(value)
	varied, anyCase := letters > 0 && numerals+signs > 0, 4*capitals > letters && capitals < letters
	switch {
	case !readable && len(value) >= 16 && (letters > 0 && numerals > 0 || anyCase):
		result = random
	case isStock(value):
		return harmless
	case !readable && (varied && len(value) >= 8 && letters >= 4 || len(value) >= 10 && anyCase):
		result = scrambled
	case varied:
		result = mixed
	case namesSecret(value) || !isASCII(value) || letters+numerals == 0:
		return harmless
	default:
		result = plain
	}
	// A generated password has any signs in any order, so only the plainest marks of a reference count in one.
	if result >= scrambled && isGeneratedPassword(value) {
		return result
	}
	if notLiteral().Match(value) {
		return harmless
	}
	return result
}

func isGeneratedPassword(value []byte) bool {
	return bytes.ContainsAny(value, lowerCase) && bytes.ContainsAny(value, upperCase) && bytes.ContainsAny(value, digits) &&
		!surelyNotLiteral().Match(value)
}

func isPlaceholder(value []byte) bool {
	lower := strings.ToLower(string(value))
	return strings.HasPrefix(lower, "your") || strings.Count(lower, lower[:1]) == len(lower) ||
		slices.ContainsFunc(placeholderWords, func(word string) bool { return strings.Contains(lower, word) })
}

// isStock reports whether a value has only stock words, and no number other than a digit or the likes of 123.
func isStock(value []byte) bool {
	const counting = "1234567890"
	for word := range words(value) {
		if lower := strings.ToLower(string(word)); !stockWords[lower] && !strings.HasPrefix(counting, lower) &&
			(len(word) > 1 || !isDigit(word[0])) {
			return false
		}
	}
	return true
}

// namesSecret reports whether a value is itself a name such as DB_PASSWORD or vault.api-key.
func namesSecret(value []byte) bool {
	count, found := 0, false
	for word := range words(value) {
		_, known := nameEnds[strings.ToLower(string(word))]
		count, found = count+1, found || known
	}
	return found && count > 1 || stockName().Match(value) || bytes.IndexByte(value, '_') > 0 && !bytes.ContainsAny(value, lowerCase)
}

// isPassphrase tells a password of several words from a sentence about one.
func isPassphrase(value []byte) bool {
	lower := bytes.ToLower(value)
	return bytes.Count(value, []byte(" ")) >= 2 && isLower(value[0]) && isASCII(value) && !isPlaceholder(value) &&
		!notLiteral().Match(value) && !aboutPassword().Match(lower)
}

func isASCII(value []byte) bool {
	return !slices.ContainsFunc(value, func(c byte) bool { return c >= 0x80 })
}

// words yields the numbers in a text and its words, whether signs or capitals set them apart.
func words(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for i := 1; i <= len(text); i++ {
			last := text[i-1]
			if !alphanumerics[last] {
				start = i
			} else if i == len(text) || !alphanumerics[text[i]] || isDigit(last) != isDigit(text[i]) ||
				isUpper(text[i]) && (isLower(last) || i+1 < len(text) && isLower(text[i+1])) {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
		}
	}
}

// followers lists, for each letter, those that often come after it in English words and in names.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklortuy", "adegilorsuy", "abcdefgilmnopqrstvwxy", "aefilortuy", "aeghilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "aeosu", "aeis", "adefilostuy", "abeimopsuy", "acdefgiknostuvy", "abcdfgijklmnoprstuvwx",
	"aehiloprstuy", "u", "acdegikmnorstuvy", "acehikloprstuwy", "acehilorstuy", "abcdefgilmnprst", "aeio", "aehinors", "aceipt",
	"elmnopst", "aeio",
}

// isReadable reports whether most of a value's letters and digits are in words that can be spoken.
func isReadable(value []byte) bool {
	spoken, all := 0, 0
	oneCase := !bytes.ContainsAny(value, lowerCase)
	for word := range words(value) {
		all += len(word)
		if len(word) < 3 || isDigit(word[0]) || isUpper(word[1]) && !oneCase && len(word) < 5 {
			continue
		}
		odd := 0
		for i := 1; i < len(word); i++ {
			if strings.IndexByte(followers[word[i-1]|0x20-'a'], word[i]|0x20) < 0 {
				odd++
			}
		}
		if odd*6 <= len(word) {
			spoken += len(word)
		}
	}
	return 2*spoken > all
}
