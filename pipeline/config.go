package pipeline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sindexer/pipeline/live"
)

// Limits on what one call or one root may hold.
const (
	MaxQueryBytes      = 64 << 10
	MaxLimit           = 1000
	MaxOffset          = 10_000
	MaxContextLines    = 500
	MinTokens          = 50
	MaxFiles           = live.MaxFiles
	DefaultMaxFileSize = live.DefaultMaxFileSize
	// LargestFileSize bounds Settings.MaxFileSize, so that one file's chunks always fit one segment.
	LargestFileSize = live.LargestFileSize

	minChunkBytes, maxChunkBytes = 64, 1 << 20
	maxOverlapBytes              = 8000
	// overlapBytesPerLine turns CHUNK_OVERLAP, which is in bytes, into lines.
	overlapBytesPerLine = 80
)

// Settings decide what an index holds. They are stored with it, and change only through [Engine.Index].
// The zero value is the default.
type Settings = live.Settings

// Config sets up an [Engine]. The zero value works.
type Config struct {
	// Home is the folder that holds all indexes; empty means "sindexer" in the user's cache folder.
	Home string
	// Settings apply to indexes that this engine creates or is explicitly asked to index.
	Settings Settings
	// Workers caps the goroutines that read and parse; 0 means one per core.
	Workers int
	// NoWatch makes every call scan for changes. It suits a process that makes a single call.
	NoWatch bool
	// Patience is how long a call waits for indexing before it answers with what is done, leaving the rest to go on
	// in the background. 0 waits until the work is done.
	Patience time.Duration
	// MayBuild says whether a query may build a missing index of an absolute folder; nil allows any.
	MayBuild func(root string) bool
	// Notices are added to the warnings of index and status replies.
	Notices []string
}

// ConfigFromEnv reads the documented environment variables through getenv, which is usually [os.Getenv].
// The error names every variable whose value is not understood.
func ConfigFromEnv(getenv func(string) string) (Config, error) {
	env := environment{getenv: getenv}
	config := Config{
		Home:    env.text("SINDEXER_HOME"),
		Workers: int(env.number("PARALLELISM", 0, 1<<16)),
		NoWatch: !env.flag("SINDEXER_WATCH", true),
		Settings: Settings{
			MaxFileSize:    env.number("MAX_FILE_SIZE", 0, 1<<62),
			ChunkBytes:     int(env.number("CHUNK_SIZE", minChunkBytes, maxChunkBytes)),
			OverlapLines:   int(env.number("CHUNK_OVERLAP", 0, maxOverlapBytes) / overlapBytesPerLine),
			FollowSymlinks: env.flag("FOLLOW_SYMLINKS", false),
		},
	}
	if config.Settings.MaxFileSize == 0 && env.text("MAX_FILE_SIZE") != "" {
		config.Settings.MaxFileSize = LargestFileSize
	}
	if config.Home != "" && !filepath.IsAbs(config.Home) {
		env.reject("SINDEXER_HOME", "an absolute folder")
	}
	// The XDG specification says to ignore a relative value.
	if cache := env.text("XDG_CACHE_HOME"); config.Home == "" && filepath.IsAbs(cache) {
		config.Home = filepath.Join(cache, "sindexer")
	}
	for _, name := range []string{"EMBEDDING_URL", "MILVUS_URL", "MILVUS_ADDRESS"} {
		if env.text(name) != "" {
			config.Notices = append(config.Notices, name+" is ignored: this version searches by keyword only")
		}
	}
	return config, errors.Join(env.problems...)
}

// HomeDir returns the absolute folder of the indexes.
func (c Config) HomeDir() (string, error) {
	if c.Home != "" {
		return filepath.Abs(c.Home)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the index (%w); set SINDEXER_HOME to one", err)
	}
	return filepath.Join(cache, "sindexer"), nil
}

// environment reads variables, and collects what is wrong with them. A blank value counts as unset.
type environment struct {
	getenv   func(string) string
	problems []error
}

func (e *environment) text(name string) string { return strings.TrimSpace(e.getenv(name)) }

func (e *environment) reject(name, want string) {
	e.problems = append(e.problems, fmt.Errorf("%s is %q; set it to %s, or unset it", name, e.text(name), want))
}

func (e *environment) number(name string, least, most int64) int64 {
	if e.text(name) == "" {
		return 0
	}
	n, err := strconv.ParseInt(e.text(name), 10, 64)
	switch {
	case err != nil || n < least:
		e.reject(name, fmt.Sprintf("a whole number of at least %d", least))
	case n > most:
		e.reject(name, fmt.Sprintf("at most %d", most))
	default:
		return n
	}
	return 0
}

func (e *environment) flag(name string, unset bool) bool {
	switch strings.ToLower(e.text(name)) {
	case "":
		return unset
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
		return false
	}
	e.reject(name, "1 or 0")
	return unset
}
