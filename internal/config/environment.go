package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sindexer/hnsw"
	"sindexer/internal/limits"
	"sindexer/internal/parse/document"
	"sindexer/internal/semantic/service"
)

// FromEnv reads the documented environment variables through getenv, which is usually [os.Getenv].
// The error names every variable whose value is not understood.
func FromEnv(getenv func(string) string) (Config, error) {
	env := environment{getenv: getenv}
	config := Config{
		Home:    env.text("SINDEXER_HOME"),
		Workers: int(env.number("PARALLELISM", 0, 1<<16)),
		NoWatch: !env.flag("SINDEXER_WATCH", true),
		Log:     env.log(),
		Settings: Settings{
			MaxFileSize:    env.number("MAX_FILE_SIZE", 0, 1<<62),
			ChunkBytes:     env.chunkBytes(),
			OverlapLines:   int(env.number("CHUNK_OVERLAP", 0, maxOverlapBytes) / overlapBytesPerLine),
			FollowSymlinks: env.flag("FOLLOW_SYMLINKS", false),
			OCR:            env.ocr(),
		},
	}
	if config.Settings.MaxFileSize == 0 && env.text("MAX_FILE_SIZE") != "" {
		config.Settings.MaxFileSize = limits.LargestFileSize
	}
	if config.Home != "" && !filepath.IsAbs(config.Home) {
		env.reject("SINDEXER_HOME", "an absolute folder")
	}
	// The XDG specification says to ignore a relative value.
	if cache := env.text("XDG_CACHE_HOME"); config.Home == "" && filepath.IsAbs(cache) {
		config.Home = filepath.Join(cache, "sindexer")
	}
	config.Embedding, config.Milvus = env.embedding(), env.milvus()
	config.Reset = Reset{
		ChunkBytes: env.text("CHUNK_SIZE") != "", OverlapLines: env.text("CHUNK_OVERLAP") != "",
		FollowSymlinks: env.isOff("FOLLOW_SYMLINKS"), OCR: env.isOff("SINDEXER_OCR"),
		Embedding: env.isOff("EMBEDDING_URL"), Milvus: env.isOff("MILVUS_URL"),
	}
	config.Notices = env.notices
	return config, errors.Join(env.problems...)
}

// environment reads variables, and collects what is wrong with them. A blank value counts as unset.
type environment struct {
	getenv   func(string) string
	problems []error
	notices  []string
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

func (e *environment) isOff(name string) bool {
	return slices.Contains([]string{"0", "false", "no", "off"}, strings.ToLower(e.text(name)))
}

func (e *environment) chunkBytes() int {
	if e.isOff("CHUNK_SIZE") {
		return 0
	}
	return int(e.number("CHUNK_SIZE", limits.MinChunkBytes, limits.MaxChunkBytes))
}

func (e *environment) flag(name string, unset bool) bool {
	if e.isOff(name) {
		return false
	}
	switch strings.ToLower(e.text(name)) {
	case "":
		return unset
	case "1", "true", "yes", "on":
		return true
	}
	e.reject(name, "1 or 0")
	return unset
}

func (e *environment) log() *slog.Logger {
	switch level := e.text("SINDEXER_LOG"); {
	case strings.EqualFold(level, "debug"):
		return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
	case level != "" && !e.isOff("SINDEXER_LOG"):
		e.reject("SINDEXER_LOG", "debug")
	}
	return nil
}

// address reads a service's URL. The error leaves the value out, since it may hold a key.
func (e *environment) address(name string) string {
	text := strings.TrimRight(e.text(name), "/")
	if u, err := url.Parse(text); text != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		e.problems = append(e.problems, fmt.Errorf("%s is not a URL; give one that starts with http:// or https://, or unset it", name))
		return ""
	}
	return text
}

// file reads a path, and makes it absolute, since it is stored for processes that run elsewhere.
func (e *environment) file(name string) string {
	if e.text(name) == "" {
		return ""
	}
	path, err := filepath.Abs(e.text(name))
	e.problems = append(e.problems, err)
	return path
}

func (e *environment) endpoint(address, key string) Endpoint {
	return Endpoint{URL: address, Key: e.text(key), KeyFile: e.file(key + "_FILE"), CAFile: e.file("SINDEXER_CA_FILE")}
}

// rateLimit reads a limit per minute, where 0 means none.
func (e *environment) rateLimit(name string) int {
	if e.text(name) == "" {
		return 0
	}
	return cmp.Or(int(e.number(name, 0, 1<<31-1)), service.Unlimited)
}

func (e *environment) ignore(name, fix string) {
	if e.text(name) != "" {
		e.notices = append(e.notices, name+" is ignored; "+fix)
	}
}

// ocr counts only where the program is there, so that the scans are read by the first update after it is installed.
func (e *environment) ocr() bool {
	if !e.flag("SINDEXER_OCR", false) {
		return false
	}
	if !document.HasOCR() {
		e.ignore("SINDEXER_OCR", "install tesseract (Debian's tesseract-ocr) and put it on PATH")
		return false
	}
	return true
}

// embedding reads the embedding service. OpenAI's variables are often set for other programs, so they count only
// where they are clearly meant.
func (e *environment) embedding() EmbeddingService {
	if e.isOff("EMBEDDING_URL") {
		return EmbeddingService{}
	}
	address, model := e.address("EMBEDDING_URL"), e.text("EMBEDDING_MODEL")
	if address == "" && model != "" {
		address = e.address("OPENAI_BASE_URL")
	}
	if address == "" {
		e.ignore("OPENAI_BASE_URL", "set EMBEDDING_MODEL as well, or EMBEDDING_URL, to embed with that service")
		e.ignore("EMBEDDING_MODEL", "set EMBEDDING_URL to the service that runs it")
		e.ignore("EMBEDDING_API_KEY", "set EMBEDDING_URL to the service that it is for")
		return EmbeddingService{}
	}
	endpoint := e.endpoint(address, "EMBEDDING_API_KEY")
	switch {
	case endpoint.Key != "" || endpoint.KeyFile != "":
	case strings.HasPrefix(address+"/", "https://api.openai.com/"), address == strings.TrimRight(e.text("OPENAI_BASE_URL"), "/"):
		endpoint.Key = e.text("OPENAI_API_KEY")
	default:
		e.ignore("OPENAI_API_KEY", "set EMBEDDING_API_KEY if the service at EMBEDDING_URL needs a key")
	}
	return EmbeddingService{
		Endpoint: endpoint, Model: model,
		QueryPrefix: e.getenv("EMBEDDING_QUERY_PREFIX"), PassagePrefix: e.getenv("EMBEDDING_PASSAGE_PREFIX"),
		Dimensions:        int(e.number("EMBEDDING_DIMENSION", 1, hnsw.MaxDimensions)),
		BatchSize:         int(e.number("BATCH_SIZE", 1, 2048)),
		Concurrency:       int(cmp.Or(e.number("INDEXING_CONCURRENCY", 1, 256), e.number("CONCURRENCY", 1, 256))),
		RequestsPerMinute: e.rateLimit("EMBEDDING_RPM"), TokensPerMinute: e.rateLimit("EMBEDDING_TPM"),
	}
}

func (e *environment) milvus() MilvusService {
	if e.isOff("MILVUS_URL") {
		return MilvusService{}
	}
	address := e.address("MILVUS_URL")
	if alias := e.text("MILVUS_ADDRESS"); address == "" && alias != "" && !strings.Contains(alias, "://") {
		address = "http://" + alias // other tools give it as host:port
	} else if address == "" {
		address = e.address("MILVUS_ADDRESS")
	}
	if address == "" {
		e.ignore("SINDEXER_COLLECTION_IDENTITY", "set MILVUS_URL to the server where the checkouts share a collection")
		return MilvusService{}
	}
	m := MilvusService{
		Endpoint: e.endpoint(address, "MILVUS_TOKEN"),
		Identity: e.text("SINDEXER_COLLECTION_IDENTITY"), IdentityRoot: e.file("SINDEXER_COLLECTION_ROOT"),
	}
	if m.Identity == "" || m.IdentityRoot == "" {
		e.ignore("SINDEXER_COLLECTION_IDENTITY", "set SINDEXER_COLLECTION_ROOT as well")
		e.ignore("SINDEXER_COLLECTION_ROOT", "set SINDEXER_COLLECTION_IDENTITY as well")
	}
	return m
}
