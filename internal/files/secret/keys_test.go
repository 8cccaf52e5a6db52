package secret

import (
	"crypto/sha512"
	"encoding/base64"
	"strings"
	"testing"
)

// The markers are in pieces so that scanners do not take this file for a leak.
const (
	header = "-----BEGIN RSA PRIVATE" + " KEY-----"
	footer = "-----END RSA PRIVATE" + " KEY-----"
)

// keyLine returns 64 characters that look like a line of a key.
func keyLine(seed string) string {
	sum := sha512.Sum384([]byte(seed))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func TestMaskHidesOnlyTheKey(t *testing.T) {
	first, second, last := keyLine("1"), keyLine("2"), "c2hvcnQ="
	escaped := strings.ReplaceAll(first[:20]+"/"+first[21:40]+"/"+first[41:], "/", `\/`)
	fill := strings.NewReplacer("<", header, ">", footer, "①", first, "②", second, "③", last, "④", escaped)
	blanks := func(text string) string { return strings.Repeat("*", len(text)) }
	blanked := strings.NewReplacer("<", header, ">", footer, "①", blanks(first), "②", blanks(second), "③", blanks(last),
		"④", blanks(escaped))
	for _, layout := range []string{
		"const key = `<\n①\n②\n③\n>`\nfunc after() {}",
		"key: |\r\n  <\r\n  ①\r\n  ②\r\n  ③\r\n  >\r\nnext: 1",
		`{"key": "<\n①\n②\n③\n>\n", "next": 1}`,
		`{"key": "<\n④\n③\n>\n"}`,
		`nested = "<\\n①\\n③\\n>"`,
		`key = "<\n" +` + "\n" + `"①\n" +` + "\n" + `"③\n" + ">";`,
		`sb.append("<"); sb.append("①"); sb.append("③"); sb.append(">");`,
		"// <\n// ①\n// ③\n// >",
		"KEY=< ① ② ③ >",
		"x <\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0123456789ABCDEF\n\n①\n③\n>",
		"cut short <\n①\n②\nand prose goes on",
		"two <\n①\n>\nkeys <\n②\n>",
		"x -----BEGIN PGP PRIVATE" + " KEY BLOCK-----\n\n①\n③\n-----END PGP PRIVATE KEY BLOCK-----",
		`if s.startsWith("<") { return parsePKCS8PrivateKeyFromPem(s).orElseThrowAnExceptionBecauseTheKeyIsInvalid(">") }`,
		"see <\n...\nYOUR_KEY_HERE\n>",
		"<",
		"a = '<'\ndef load_key(x):\n    return (\n        someVeryLongVariableName\n    )\nb = '>'",
		"a = '<'\nEncryptedPrivateKeyInfoWithPkcs8AndSha256Parameters info = parse(text);\nb = '>'",
	} {
		text := []byte(fill.Replace(layout))
		if Mask("a.go", text); string(text) != blanked.Replace(layout) {
			t.Errorf("%q became\n%s", layout, text)
		}
	}
}

func TestMaskSparesCertificates(t *testing.T) {
	certificate := "a PRIVATE KEY signs\n-----BEGIN CERTIFICATE-----\n" + keyLine("1") + "\n-----END CERTIFICATE-----"
	text := []byte(certificate)
	if Mask("a.go", text); string(text) != certificate {
		t.Errorf("became\n%s", text)
	}
}
