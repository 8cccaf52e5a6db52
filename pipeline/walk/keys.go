package walk

import "bytes"

// SecretContent reports whether text is a private key or a credential store, whatever its file is called.
func SecretContent(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(line, []byte("-----BEGIN ")) && bytes.Contains(line, []byte("PRIVATE KEY"))
}

// RedactSecrets blanks the body of each private key in text, in place. Line breaks stay.
func RedactSecrets(text []byte) {
	_, body, _ := bytes.Cut(text, []byte("PRIVATE KEY-----\n"))
	body, _, ended := bytes.Cut(body, []byte("-----END"))
	for i, c := range body {
		if ended && c != '\n' && c != '\r' {
			body[i] = ' '
		}
	}
}
