package secret

import (
	"bytes"
	"strings"
)

// tokenFormat is the form in which a provider issues tokens. The prefix is not masked, as it tells a reader the kind.
type tokenFormat struct {
	prefix            string
	body              *byteSet
	shortest, longest int
}

var tokenFormats = func() (all []tokenFormat) {
	hex, capitals, path := setOf(digits+"abcdef"), setOf(upperCase+digits), setOf(alphanumeric+"-_/")
	for _, group := range []tokenFormat{
		{"ghp_ gho_ ghu_ ghs_ ghr_ npm_ hf_ gsk_ r8_ dckr_pat_ lin_api_ ntn_ secret_ sbp_ pplx- xai- fw_ nvapi-", urlSafe, 27, 255},
		{"github_pat_ pypi-AgE rubygems_ dop_v1_ doo_v1_ dor_v1_ xkeysib- xsmtpsib- PMAK- glsa_ lsv2_ pcsk_ figd_", urlSafe, 36, 500},
		{"glpat- gldt- glrt- glptt- GOCSPX- hvs. hvb. dp.pt. dp.st. ya29. pscale_pw_ pscale_tkn_ sb_secret_ tskey-", dotted, 20, 2048},
		{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- NRAK- tvly-", urlSafe, 20, 255},
		{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp- sk- 1//0", urlSafe, 30, 500},
		{"sntrys_ sntryu_ glc_ ATATT3 ops_eyJ", setOf(alphanumeric + "+/=_-"), 40, 2048},
		{"shpat_ shpss_ shpca_ shppa_ dapi sqp_ squ_ sqa_ pul-", hex, 32, 40},
		{"AKIA ASIA", capitals, 16, 16},
		{"AIza", urlSafe, 35, 35},
		{"AKCp", alphanumerics, 60, 80},
		{"SG. .atlasv1.", dotted, 60, 100},
		{"sk.eyJ", dotted, 60, 500},
		{":AA", urlSafe, 33, 33}, // Telegram, after the number of a bot
		{"AGE-SECRET-KEY-1", capitals, 58, 58},
		{"hooks.slack.com/services/ discord.com/api/webhooks/ discordapp.com/api/webhooks/ .office.com/webhookb2/", path, 36, 255},
	} {
		for prefix := range strings.FieldsSeq(group.prefix) {
			all = append(all, tokenFormat{prefix, group.body, group.shortest, group.longest})
		}
	}
	return all
}()

func (f tokenFormat) mask(m *masker, at int) {
	if !m.has(at, f.prefix) || alphanumerics[f.prefix[0]] && !m.startsWord(at) {
		return
	}
	start := at + len(f.prefix)
	end := m.skip(start, f.body)
	if body := m.text[start:end]; len(body) >= f.shortest && len(body) <= f.longest && !alphanumerics[m.at(end)] &&
		!isPlaceholder(body) && isGenerated(body) && !m.inEncodedData(at) {
		m.hide(start, end)
	}
}

// isGenerated tells a token's body from a long name, and from zeros.
func isGenerated(body []byte) bool {
	return !isReadable(body) && !contains(body, "00000000") && bytes.ContainsAny(body, digits+upperCase)
}

// inEncodedData reports whether a place lies deep in base64, where any short prefix turns up by chance.
func (m *masker) inEncodedData(at int) bool { return at-m.skipBack(at, base64Bytes) >= 60 }

// webToken masks the claims and the signature of a signed JSON web token.
func (m *masker) webToken(at int) {
	if !m.has(at, "eyJ") || !m.startsWord(at) {
		return
	}
	claims := m.skip(at, urlSafe) + 1
	if !m.has(claims-1, ".ey") {
		return
	}
	signature := m.skip(claims, urlSafe) + 1
	if end := m.skip(signature, urlSafe); m.at(signature-1) == '.' && end-signature >= 20 {
		m.hide(claims, end)
	}
}

var credentialBytes = setOf(alphanumeric + "+/=-_.~|")

// authorization masks what follows the scheme in an HTTP Authorization header.
func (m *masker) authorization(at int) {
	start := m.skip(at, alphanumerics) + 1
	end := m.skip(start, credentialBytes)
	if end-start < 12 {
		return
	}
	if !hasPrefixFold(m.text[at:], "basic") {
		m.hideIf(start, end, random)
	} else if _, password, _ := bytes.Cut(decodeBase64(m.text[start:end]), []byte(":")); isASCII(password) &&
		gradeOf(password) >= m.passwordGrade() {
		m.hide(start, end)
	}
}
