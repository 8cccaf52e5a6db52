package models

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	maxListingBytes = 16 << 20
	// maxFileBytes bounds the memory of a pull.
	maxFileBytes = 2 << 30
	maxRedirects = 10
	readBytes    = 256 << 10
)

// hub is a client of the Hugging Face Hub.
type hub struct {
	endpoint *url.URL
	token    string
	// patience is how long the hub may stay silent.
	patience time.Duration
	// unfinished is the folder for downloads that broke off.
	unfinished string
}

func newHub(endpoint, token, unfinished string) (*hub, error) {
	address, err := url.Parse(cmp.Or(strings.TrimSpace(endpoint), "https://huggingface.co"))
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT must be a URL that starts with https:// or http://")
	}
	return &hub{address, strings.TrimSpace(token), time.Minute, unfinished}, nil
}

// repository is what the hub says about one commit of a model.
type repository struct {
	name   string
	commit string
	files  []remoteFile
}

type remoteFile struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	// BlobID is git's hash of the file, or of its pointer if it is in large file storage.
	BlobID string `json:"oid"`
	Large  *struct {
		SHA256 string `json:"oid"`
	} `json:"lfs"`
}

// file returns nil for a path that the repository lacks.
func (r *repository) file(path string) *remoteFile {
	if i := slices.IndexFunc(r.files, func(f remoteFile) bool { return f.Path == path }); i >= 0 {
		return &r.files[i]
	}
	return nil
}

func (f *remoteFile) matches(data []byte) bool {
	if f.Large != nil {
		sum := sha256.Sum256(data)
		return hex.EncodeToString(sum[:]) == f.Large.SHA256
	}
	blob := sha1.New()
	fmt.Fprintf(blob, "blob %d\x00", len(data))
	blob.Write(data)
	return hex.EncodeToString(blob.Sum(nil)) == f.BlobID
}

func (h *hub) describe(ctx context.Context, name, revision string) (*repository, error) {
	if !regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*@\w[\w.-]*$`).MatchString(name + "@" + revision) {
		return nil, errors.New("not a model's name, which is OWNER/MODEL or OWNER/MODEL@REVISION; for a folder, run 'sindexer model use'")
	}
	var found struct {
		Commit string `json:"sha"`
	}
	if err := h.ask(ctx, h.endpoint.JoinPath("api/models", name, "revision", revision), &found); err != nil {
		return nil, err
	}
	if !regexp.MustCompile(`^[0-9a-f]+$`).MatchString(found.Commit) ||
		regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString(revision) && found.Commit != revision {
		return nil, h.errNotAHub()
	}
	r := &repository{name: name, commit: found.Commit}
	tree := h.endpoint.JoinPath("api/models", name, "tree", r.commit)
	tree.RawQuery = "recursive=true"
	return r, h.ask(ctx, tree, &r.files)
}

func (h *hub) ask(ctx context.Context, address *url.URL, answer any) error {
	t := &transfer{address: address, limit: maxListingBytes, received: func(int) {}}
	err := h.complete(ctx, t)
	if err == nil && json.Unmarshal(t.data, answer) != nil {
		return h.errNotAHub()
	}
	return err
}

func (h *hub) errNotAHub() error {
	return fmt.Errorf("%s does not answer as a Hugging Face hub does; check HF_ENDPOINT", h.endpoint.Host)
}

// fetch downloads a file as of the repository's commit, so that a push in between cannot mix two versions.
func (h *hub) fetch(ctx context.Context, r *repository, file *remoteFile, received func(int)) ([]byte, error) {
	if file.BlobID == "" && file.Large == nil {
		return nil, fmt.Errorf("the hub declares no hash for %s", file.Path)
	}
	if file.Size < 0 || file.Size > maxFileBytes {
		return nil, fmt.Errorf("%s has %d MB, too much to run here; use an embedding service (EMBEDDING_URL)", file.Path, file.Size/1e6)
	}
	t := &transfer{address: h.endpoint.JoinPath(r.name, "resolve", r.commit, file.Path), limit: file.Size, received: received}
	if err := h.resume(ctx, t, r.name+" "+r.commit+" "+file.Path); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if !file.matches(t.data) {
		return nil, fmt.Errorf("%s does not have the hash that the hub declares; try again", file.Path)
	}
	return t.data, nil
}

// redirect keeps the token from the servers that large files come from.
func (h *hub) redirect(next *http.Request, earlier []*http.Request) error {
	if next.URL.Host != h.endpoint.Host || next.URL.Scheme != h.endpoint.Scheme {
		next.Header.Del("Authorization")
	}
	if len(earlier) >= maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}
