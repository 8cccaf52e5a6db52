package secret

import (
	"path"
	"strings"
	"testing"
)

func TestFile(t *testing.T) {
	for want, paths := range map[bool]string{
		true: `.env .ENV .env.local .env.Production .env-dev .env_old .env2 prod.env prod.env.bak .env~ #.env# .envrc
			.env.test.local .dev.vars id_rsa ID_ED25519 id_rsa_work id_rsa.old ssh_host_rsa_key tls.KEY ca/server.pem a.p12
			terraform.tfstate.backup .netrc .npmrc .git-credentials .aws/credentials credentials.json .credentials.json
			secrets.yaml secrets.prod.yml app.secrets.json client_secret_12.json .kube/config .Docker/config.json
			credentials(1).json secrets-prod.yaml prod_secrets.yml env.production secrets2.json config/credentials`,
		false: `secret_mask.py .env.example .env.sample .env.local.template example.env .env.dist env.go .environment
			vite-env.d.ts config.env.js id_rsa.pub id_rsa_test.go key.go keys.json secrets.py credentials.go credentials.md
			secrets.example.yaml templates/secrets.yaml secretsmanager.json app/config app/config.json .bak #
			locales/credentials.json de/credentials.json pt-BR/secrets.yml credentials.fr.json bin/credentials env.d.ts env.sh
			external-secrets.yaml secrets-store.yaml env.example`,
	} {
		for file := range strings.FieldsSeq(paths) {
			if got := File(path.Base(path.Dir(file)), path.Base(file)); got != want {
				t.Errorf("%s is secret: %v", file, got)
			}
		}
	}
}

func TestCopiesOfSecretFiles(t *testing.T) {
	for _, name := range []string{
		"credentials (1).json", "credentials copy 2.json", "secrets - Copy (2).yaml", "Copy of secrets.yml", ".env (1)", "id_rsa copy",
	} {
		if !File("app", name) {
			t.Errorf("%s is not secret", name)
		}
	}
}
