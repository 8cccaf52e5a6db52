package setup

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sindexer/internal/config"
)

// passing is how much of the shell's environment a client hands to a server.
type passing uint8

const (
	passesNone       passing = iota // as with an application that the desktop starts
	passesAll                       // as a shell does
	passesListed                    // those that the entry's env_vars names
	passesAllButKeys                // unless the entry's env refers to them
)

const homeVariable, cacheVariable = "SINDEXER_HOME", "XDG_CACHE_HOME"

// Shell has the variables that are set and that sindexer reads.
type Shell map[string]string

// ReadShell reads them through getenv, which is usually [os.Getenv].
func ReadShell(getenv func(string) string) Shell {
	shell := Shell{}
	_, _ = config.FromEnv(func(name string) string { // doctor reports the values that are wrong
		if value := getenv(name); !isBlank(value) {
			shell[name] = value
		}
		return shell[name]
	})
	return shell
}

func (s Shell) get(name string) string { return s[name] }

// homeOf returns the folder of the indexes in an environment, or "" for the one that needs no variable.
func homeOf(getenv func(string) string) string {
	options, _ := config.FromEnv(getenv) // doctor reports the values that are wrong
	cache, _ := os.UserCacheDir()
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" { // there it goes by this process's XDG_CACHE_HOME
		home, _ := os.UserHomeDir()
		cache = join(home, ".cache")
	}
	if home := filepath.Clean(options.Home); filepath.IsAbs(home) && home != join(cache, serverName) {
		return home
	}
	return ""
}

func looksLikeKey(name string) bool {
	return strings.Contains(name, "KEY") || strings.Contains(name, "TOKEN")
}

// passEnvironment has the server see what the shell does. The only value that it writes is the folder of the indexes.
func (c Client) passEnvironment(d *document, r Request) {
	env, names := c.envKeys(), slices.Sorted(maps.Keys(r.Shell))
	switch c.passing {
	case passesAll:
	case passesListed:
		// The first three count even if they are set only later. The third leads to git's own excluded files.
		var listed []any
		for _, name := range append([]string{homeVariable, cacheVariable, "XDG_CONFIG_HOME"}, names...) {
			if !slices.Contains(listed, any(name)) {
				listed = append(listed, name)
			}
		}
		d.include(c.entryKeys().to("env_vars"), listed...)
	case passesAllButKeys:
		for _, name := range names {
			if looksLikeKey(name) && d.get(env.to(name)) == nil {
				d.set(env.to(name), "${"+name+"}")
			}
		}
	case passesNone:
		chosen := d.get(env.to(homeVariable)) != nil || d.get(env.to(cacheVariable)) != nil
		if home := homeOf(r.Shell.get); home != "" && !chosen && !r.Project { // a project's file is for other machines too
			d.set(env.to(homeVariable), home)
		}
	}
}

// isReference reports whether a value is one that the client replaces, each in its own ways.
func isReference(value string) bool {
	return strings.Contains(value, "${") || strings.HasPrefix(value, "$") || strings.Contains(value, "{env:") || strings.Contains(value, "{file:")
}

// Getenv returns the environment of a server whose client is started from a shell. A value that the client replaces is
// taken to be the shell's.
func (r Registration) Getenv(shell func(string) string) func(string) string {
	return func(name string) string {
		value, set := r.Env[name]
		if set && !isReference(value) {
			return value
		}
		if set || r.passing == passesAll || r.passing == passesAllButKeys && !looksLikeKey(name) || slices.Contains(r.listed, any(name)) {
			return shell(name)
		}
		return ""
	}
}

// Mismatch says how the server's environment falls short of the shell's, or nothing. Setup mends that unless byHand is set.
func (r Registration) Mismatch(shell Shell) (fault string, byHand bool) {
	server := r.Getenv(shell.get)
	if mine, theirs := homeOf(shell.get), homeOf(server); mine != theirs {
		const usual = "the default folder"
		return "keeps its indexes and model in " + cmp.Or(theirs, usual) + ", and this shell in " + cmp.Or(mine, usual),
			r.Env[homeVariable]+r.Env[cacheVariable] != "" || r.passing == passesNone && r.project
	}
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(shell)), func(name string) bool {
		_, chosen := r.Env[name]
		return chosen || server(name) != "" || name == homeVariable || name == cacheVariable
	})
	if len(missing) == 0 || r.passing == passesNone { // such a client's settings are meant to be in its entry
		return "", false
	}
	return "does not get this shell's " + strings.Join(missing, ", "), false
}
