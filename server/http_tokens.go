package server

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sindexer/pipeline"
)

// shortToken is the length below which a token draws a warning.
const shortToken = 16

// grant is what a token allows.
type grant struct {
	// engine is confined to the token's roots.
	engine *pipeline.Engine
	roots  []string
	write  bool
}

// tokenFile follows a file of tokens. Comparing its whole text for each request, rather than its size and time,
// is what makes a revocation immediate.
type tokenFile struct {
	path   string
	roots  []string
	engine *pipeline.Engine
	log    *log.Logger

	mu   sync.Mutex
	text []byte
	// grants is keyed by hash, so that the time of a lookup says nothing about a token.
	grants map[[sha256.Size]byte]*grant
}

func openTokenFile(path string, roots []string, engine *pipeline.Engine, logger *log.Logger) (*tokenFile, error) {
	f := &tokenFile{path: path, roots: roots, engine: engine, log: logger}
	if err := f.refresh(); err != nil {
		return nil, err
	}
	if len(f.grants) == 0 {
		return nil, fmt.Errorf("%s holds no token; add a line made by 'openssl rand -hex 32'", path)
	}
	return f, nil
}

// lookUp returns nil for a token that the file does not hold now.
func (f *tokenFile) lookUp(token string) *grant {
	f.mu.Lock()
	defer f.mu.Unlock()
	hadText := f.text != nil
	if err := f.refresh(); err != nil && (hadText || f.text != nil) { // a file that stays missing is logged once
		f.log.Print(err)
	}
	return f.grants[sha256.Sum256([]byte(token))]
}

// refresh reads the file again. A faulty line, or a file that cannot be read, allows nothing.
func (f *tokenFile) refresh() (problems error) {
	text, err := os.ReadFile(f.path)
	if err != nil {
		f.text, f.grants = nil, nil
		return fmt.Errorf("cannot read the token file: %w", err)
	}
	if bytes.Equal(text, f.text) {
		return nil
	}
	f.text, f.grants = text, map[[sha256.Size]byte]*grant{}
	word := regexp.MustCompile(`"[^"]*"|#.*|\S+`)
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		words := slices.DeleteFunc(word.FindAllString(line, -1), func(w string) bool { return w[0] == '#' })
		if len(words) == 0 {
			continue
		}
		// Messages never quote a line, since any word of a faulty one may be a token.
		if err := f.add(words[0], words[1:]); err != nil {
			problems = errors.Join(problems, fmt.Errorf("%s:%d: %w", f.path, i+1, err))
		} else if len(words[0]) < shortToken {
			f.log.Printf("%s:%d: the token is short enough to guess; 'openssl rand -hex 32' makes a good one", f.path, i+1)
		}
	}
	return problems
}

func (f *tokenFile) add(token string, words []string) error {
	key := sha256.Sum256([]byte(token))
	_, listed := f.grants[key]
	f.grants[key] = nil
	if listed {
		return errors.New("the token is listed twice; keep one line")
	}
	if token == "write" || token == "read" {
		return errors.New("a line starts with its token")
	}
	var roots []string
	write := false
	for i, word := range words {
		switch word = strings.Trim(word, `"`); {
		case word == "write":
			write = true
		case word == "read":
		case filepath.IsAbs(word) && slices.ContainsFunc(f.roots, func(root string) bool { return sameFolder(root, word) }):
			roots = append(roots, word)
		default:
			return fmt.Errorf(`word %d is not "read", "write" or the absolute path of a folder given with --root`, i+2)
		}
	}
	if roots == nil {
		roots = f.roots
	}
	granted := &grant{engine: f.engine.Within(roots), write: write}
	for _, root := range roots {
		absolute, _ := filepath.Abs(root) // Within has done the same
		granted.roots = append(granted.roots, absolute)
	}
	f.grants[key] = granted
	return nil
}
