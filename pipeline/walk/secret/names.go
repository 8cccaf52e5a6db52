// Package secret recognises credentials: files by their name or content, and private keys inside other files.
package secret

import (
	"path"
	"strings"
)

// Folder reports whether everything in a folder of this name is secret.
func Folder(name string) bool {
	switch strings.ToLower(name) {
	case ".ssh", ".gnupg", ".password-store", ".secrets":
		return true
	}
	return false
}

// File reports whether a file of this name, in a folder named parent, is one that holds credentials.
func File(parent, name string) bool {
	name = trimCopyMarks(strings.ToLower(name))
	if isEnv(name) {
		return !isTemplate(name)
	}
	ext := path.Ext(name)
	switch ext {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab", ".tfstate":
		return true
	case "":
		if isSSHKey(name) {
			return true
		}
	case ".json", ".yaml", ".yml", ".toml", ".ini", ".xml", ".csv", ".txt", ".properties", ".tfvars":
		// A chart's templates/secrets.yaml holds placeholders.
		if isStore(name[:len(name)-len(ext)]) && !isTemplate(name) && parent != "templates" {
			return true
		}
	}
	return isToolStore(parent, name)
}

// EnvTemplate reports whether name is ".env.example" or the like: documentation, despite its leading dot.
func EnvTemplate(name string) bool {
	name = strings.ToLower(name)
	return isEnv(name) && isTemplate(name)
}

// trimCopyMarks removes what editors and people add to the name of a copy.
func trimCopyMarks(name string) string {
	for {
		if strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") {
			name = strings.Trim(name, "#~")
		}
		switch ext := path.Ext(name); ext {
		case ".bak", ".backup", ".old", ".orig", ".save", ".swp", ".tmp", ".local":
			name = name[:len(name)-len(ext)]
		default:
			return name
		}
	}
}

func isEnv(name string) bool {
	for _, prefix := range [...]string{".envrc", ".env", ".flaskenv", ".dev.vars"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			return rest == "" || rest[0] < 'a' || rest[0] > 'z'
		}
	}
	return strings.HasSuffix(name, ".env")
}

func isTemplate(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch word {
		case "example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema":
			return true
		}
	}
	return false
}

func isSSHKey(name string) bool {
	for _, prefix := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasPrefix(name, "ssh_host_") && strings.HasSuffix(name, "_key")
}

// isStore judges the name of a data file, less its extension.
func isStore(stem string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(stem, "."), ".")
	return first == "secrets" || first == "credentials" || strings.HasSuffix(stem, ".secrets") ||
		strings.HasPrefix(stem, "client_secret")
}

// isToolStore knows where common tools keep passwords and tokens.
func isToolStore(parent, name string) bool {
	switch name {
	case ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
		".dockercfg", ".dockerconfigjson", ".vault-token", ".s3cfg", ".boto", ".terraformrc", ".secrets",
		".credentials", "credentials", "kubeconfig", "application_default_credentials.json":
		return true
	case "config", "config.json", "hosts.yml", "auth.json":
		switch strings.ToLower(parent) + "/" + name {
		case ".git/config", ".kube/config", ".docker/config.json", "gh/hosts.yml", ".codex/auth.json",
			".composer/auth.json":
			return true
		}
	}
	return false
}
