package secret

import "testing"

func TestContent(t *testing.T) {
	key := header + "\n" + keyLine("1") + "\n" + footer + "\n"
	certificate := "-----BEGIN CERTIFICATE-----\n" + keyLine("2") + "\n-----END CERTIFICATE-----\n"
	for want, texts := range map[bool][]string{
		true: {
			key, "\ufeff\r\n" + key, certificate + key, "Bag Attributes\n  localKeyID: 01\n" + key,
			"---- BEGIN SSH2 ENCRYPTED PRIVATE" + " KEY ----\n",
			"PuTTY-User-Key-File-3: ssh-ed25519\n",
			"# created: 2020\nAGE-SECRET-KEY-1X",
			"[default]\naws_secret_access_key = x",
			"apiVersion: v1\nkind: Config\nusers:\n- user:\n    client-key-data: eA==",
			`{"type": "service_account", "private_key": "x"}`,
			`{"type": "authorized_user", "client_secret": "x", "web": 1}`,
			`{"installed": {"client_secret": "x"}}`,
			`{"auths": {"example.com": {"auth": "eDp5"}}}`,
			`{"kty": "EC", "d": "eA"}`,
		},
		false: {
			"", certificate, "package keys\nconst test = `" + key + "`", `const marker = "` + header + `"`,
			`{"properties": {"private_key": {"type": "string"}}}`,
			`{"private_key": {"type": "string"}}`,
			`{"private_key": "Private key", "save": "Save", "client_secret": "Client secret"}`,
			`{"kty": "EC", "x": "eA"}`,
			"[default]\nregion = x",
			"apiVersion: v1\nkind: ConfigMap",
		},
	} {
		for _, text := range texts {
			if got := Content([]byte(text)); got != want {
				t.Errorf("%q is secret: %v", text, got)
			}
		}
	}
}
