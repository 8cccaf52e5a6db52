package secret

import (
	"bytes"
	"encoding/json"
)

// maxStoreSize is far above the size of any key file or credential store; larger files are not examined.
const maxStoreSize = 256 << 10

// Content reports whether text as a whole is a private key or a credential store. A file that only embeds a key is
// not: see Mask.
func Content(text []byte) bool {
	if len(text) > maxStoreSize {
		return false
	}
	text = bytes.TrimLeft(bytes.TrimPrefix(text, []byte("\ufeff")), " \t\r\n")
	starts := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case starts("-----BEGIN "), starts("---- BEGIN "), starts("Bag Attributes"), starts("Private-Key:"):
		return keyHeader().Match(text)
	case starts("PuTTY-User-Key-File-"), starts("AGE-SECRET-KEY-1"):
		return true
	case starts("# created:"):
		return contains(text, "\nAGE-SECRET-KEY-1")
	case starts("[default]"), starts("[profile "):
		return contains(text, "\naws_secret_access_key")
	case starts("apiVersion:"):
		return contains(text, "\nkind: Config") && contains(text, " client-key-data: ")
	case starts("{"):
		return isJSONStore(text)
	}
	return false
}

// isJSONStore knows Google's service accounts and OAuth files, Docker's logins and private JSON web keys.
func isJSONStore(text []byte) bool {
	if !contains(text, `"private_key"`) && !contains(text, `"client_secret"`) && !contains(text, `"auths"`) &&
		!contains(text, `"kty"`) {
		return false
	}
	type client struct {
		Secret string `json:"client_secret"`
	}
	var store struct {
		Type, Kty, D   string
		Installed, Web client
		Auths          map[string]struct{ Auth string }
	}
	_ = json.Unmarshal(text, &store) // a field of another type stays empty, which is the right answer
	for _, login := range store.Auths {
		if login.Auth != "" {
			return true
		}
	}
	return store.Type == "service_account" || store.Type == "authorized_user" ||
		store.Installed.Secret != "" || store.Web.Secret != "" || store.Kty != "" && store.D != ""
}
