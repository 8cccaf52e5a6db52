// Package secret recognises credentials: files by their name or content, and secret values inside other files.
package secret

import (
	"path"
	"strings"

	"sindexer/internal/lazy"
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
		if isStore(name[:len(name)-len(ext)]) && !isTemplate(name) && !holdsNoValues(strings.ToLower(parent)) {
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

// holdsNoValues reports whether a folder is one for placeholders, as a chart's templates are, or for translations.
func holdsNoValues(folder string) bool {
	return folder == "templates" || folder == "schemas" || translationWords[folder] || isLanguage(folder)
}

// copyMark matches what file managers and browsers add to the name of a copy.
var copyMark = lazy.Regexp(`^copy of |(?: ?\(\d+\)| (?:- )?copy(?: \d+)?| \((?:another )?copy\)| \d+)+(\.|$)`)

// trimCopyMarks removes what editors and people add to the name of a copy.
func trimCopyMarks(name string) string {
	if strings.ContainsAny(name, " (") {
		name = copyMark().ReplaceAllString(name, "$1")
	}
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
	stage, found := strings.CutPrefix(name, "env.")
	return strings.HasSuffix(name, ".env") || found && stageWords[stage]
}

// stageWords tell the copies of a secret file apart.
var stageWords = wordSet(`prod production prd live stage staging stg dev development test testing qa uat ci preview local
	backup bak old new copy final`)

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
	if strings.HasSuffix(stem, ".secrets") || strings.HasPrefix(stem, "client_secret") {
		return true
	}
	if !strings.Contains(first, "secrets") && !strings.Contains(first, "credentials") || isLanguage(strings.TrimPrefix(path.Ext(stem), ".")) {
		return false
	}
	// Other words, as in external-secrets.yaml, name something that is about secrets.
	for word := range words([]byte(first)) {
		if word := string(word); word != "secrets" && word != "credentials" && !stageWords[word] && !isDigit(word[0]) {
			return false
		}
	}
	return true
}

// commandFolders hold scripts, which have no extension and are named after what they handle.
var commandFolders = wordSet("bin sbin exe libexec script scripts tools hack cmd commands hooks completions")

// isToolStore knows where common tools keep passwords and tokens.
func isToolStore(parent, name string) bool {
	switch name {
	case ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
		".dockercfg", ".dockerconfigjson", ".vault-token", ".s3cfg", ".boto", ".terraformrc", ".secrets",
		".credentials", "kubeconfig", "application_default_credentials.json":
		return true
	case "credentials":
		return !commandFolders[strings.ToLower(parent)]
	case "config", "config.json", "hosts.yml", "auth.json":
		switch strings.ToLower(parent) + "/" + name {
		case ".git/config", ".kube/config", ".docker/config.json", "gh/hosts.yml", ".codex/auth.json",
			".composer/auth.json":
			return true
		}
	}
	return false
}
