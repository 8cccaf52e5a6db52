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
	"io"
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
}

func newHub(endpoint, token string) (*hub, error) {
	address, err := url.Parse(cmp.Or(strings.TrimSpace(endpoint), "https://huggingface.co"))
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT must be a URL that starts with https:// or http://")
	}
	return &hub{address, strings.TrimSpace(token), time.Minute}, nil
}

// repository is what the hub says about the latest commit of a model.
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

func (h *hub) describe(ctx context.Context, name string) (*repository, error) {
	if !regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`).MatchString(name) {
		return nil, errors.New("not a model's name, which is OWNER/MODEL; for a folder, run 'sindexer model use'")
	}
	var latest struct {
		Commit string `json:"sha"`
	}
	if err := h.ask(ctx, h.endpoint.JoinPath("api/models", name, "revision/main"), &latest); err != nil {
		return nil, err
	}
	if !regexp.MustCompile(`^[0-9a-f]+$`).MatchString(latest.Commit) {
		return nil, h.errNotAHub()
	}
	r := &repository{name: name, commit: latest.Commit}
	tree := h.endpoint.JoinPath("api/models", name, "tree", r.commit)
	tree.RawQuery = "recursive=true"
	return r, h.ask(ctx, tree, &r.files)
}

func (h *hub) ask(ctx context.Context, address *url.URL, answer any) error {
	body, err := h.get(ctx, address, maxListingBytes, func(int) {})
	if err == nil && json.Unmarshal(body, answer) != nil {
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
	if file.Size > maxFileBytes {
		return nil, fmt.Errorf("%s has %d MB, too much for a static model", file.Path, file.Size/1e6)
	}
	data, err := h.get(ctx, h.endpoint.JoinPath(r.name, "resolve", r.commit, file.Path), file.Size, received)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if !file.matches(data) {
		return nil, fmt.Errorf("%s does not have the hash that the hub declares; try again", file.Path)
	}
	return data, nil
}

// get returns a body of at most limit bytes, and reports each part as it arrives.
func (h *hub) get(ctx context.Context, address *url.URL, limit int64, received func(int)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(h.patience, func() { cancel(fmt.Errorf("the hub sent nothing for %v", h.patience)) })
	defer silence.Stop()
	body, err := h.open(ctx, address)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var data []byte
	for {
		data = slices.Grow(data, readBytes)
		n, err := body.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; int64(len(data)) > limit {
			return nil, fmt.Errorf("the hub sent more than the expected %d bytes", limit)
		}
		silence.Reset(h.patience)
		received(n)
		if errors.Is(err, io.EOF) {
			return data, nil
		}
		if err != nil {
			return nil, fmt.Errorf("the download broke off: %w", cmp.Or(context.Cause(ctx), err))
		}
	}
}

func (h *hub) open(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	response, err := (&http.Client{CheckRedirect: h.redirect}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address may hold a signature
	}
	if err != nil {
		return nil, fmt.Errorf("cannot download from %s: %w", h.endpoint.Host, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	response.Body.Close()
	advice := "try again later"
	// The hub answers 401 for a model that does not exist, too.
	if slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, response.StatusCode) {
		advice = "check the name, and HF_TOKEN if the model is private or gated"
	}
	return nil, fmt.Errorf("%s answered %s; %s", h.endpoint.Host, response.Status, advice)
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
