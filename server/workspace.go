package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/walk"
)

// workspace gives a meaning to a path that is relative or left out.
type workspace struct {
	// client is set over standard input and output. A team server has served in its place, and never looks at the
	// disk here, which would tell a caller what exists outside its roots.
	client *clientRoots
	served []string
}

// resolve returns the absolute form of a path. If it had to choose among several roots, it also returns the others.
func (w workspace) resolve(ctx context.Context, path string) (absolute string, others []string, err error) {
	if filepath.IsAbs(path) {
		return path, nil, nil
	}
	roots := w.served
	if w.client != nil {
		roots = w.client.list(ctx)
	}
	if len(roots) == 0 {
		dir, err := os.Getwd()
		if err != nil || filepath.Clean(path) == "." && TooBroad(dir) {
			return "", nil, errors.New("the server's working folder is no project, and the client names none; give path, the repository's absolute folder")
		}
		roots = []string{dir}
	}
	if filepath.Clean(path) == "." {
		return roots[0], roots[1:], nil
	}
	for _, root := range roots {
		if w.client != nil && exists(filepath.Join(root, path)) {
			return filepath.Join(root, path), nil, nil
		}
	}
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if i := slices.IndexFunc(roots, func(root string) bool { return filepath.Base(root) == first }); i >= 0 && len(roots) > 1 {
		return filepath.Join(roots[i], rest), nil, nil
	}
	return filepath.Join(roots[0], path), nil, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w workspace) splitFile(path string) (folder, file string) {
	if w.client == nil {
		return path, ""
	}
	return SplitFile(path)
}

// SplitFile returns the folder to ask about an absolute path. For a file that is its git work tree or else the
// folder that holds it, and the file is returned too.
func SplitFile(path string) (folder, file string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return path, ""
	}
	folder = filepath.Dir(path)
	if top, ok := walk.WorkTree(folder); ok && !TooBroad(top) {
		folder = top
	}
	return folder, path
}

// PlacesIn reads lines, ranges of lines and names as those of one file. With none, it stands for all of the file.
func PlacesIn(file string, ids []string) (places []string) {
	for _, id := range ids {
		if _, isPlace := paths.ParsePlace(id); !isPlace {
			id = file + ":" + id
		}
		places = append(places, id)
	}
	if places == nil {
		return []string{file}
	}
	return places
}

// rootsPatience is how long a call waits for a client to list its roots.
const rootsPatience = 3 * time.Second

// clientRoots asks a client for its folders when a call first needs them, and again after it says that they changed.
type clientRoots struct {
	send func(line []byte)

	mu      sync.Mutex
	offered bool
	// asked counts the requests. The answer to the last closes answered, which is nil if a new one is due.
	asked    int
	answered chan struct{}
	folders  []string
}

// greet notes whether the parameters of initialize offer roots.
func (r *clientRoots) greet(params json.RawMessage) {
	var greeting struct{ Capabilities struct{ Roots *struct{} } }
	_ = json.Unmarshal(params, &greeting) // the SDK refuses what is malformed
	r.mu.Lock()
	defer r.mu.Unlock()
	r.offered = r.offered || greeting.Capabilities.Roots != nil
}

func (r *clientRoots) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answered = nil
}

func (r *clientRoots) requestID() string { return fmt.Sprint("roots-", r.asked) }

// list returns the client's folders, first the one that holds the working folder.
func (r *clientRoots) list(ctx context.Context) []string {
	r.mu.Lock()
	if r.offered && r.answered == nil {
		r.asked, r.answered = r.asked+1, make(chan struct{})
		go r.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%q,"method":"roots/list"}`, r.requestID()))
		answered := r.answered
		time.AfterFunc(rootsPatience, func() { // a client that never answers holds up no later call
			r.mu.Lock()
			defer r.mu.Unlock()
			settle(answered)
		})
	}
	answered := r.answered
	r.mu.Unlock()
	if answered != nil {
		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
	return r.known()
}

func settle(answered chan struct{}) {
	select {
	case <-answered:
	default:
		close(answered)
	}
}

func (r *clientRoots) known() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folders
}

// receive takes any response of the client's.
func (r *clientRoots) receive(message []byte) {
	var response struct {
		ID     string
		Result struct{ Roots []struct{ URI string } }
	}
	_ = json.Unmarshal(message, &response) // an error, or anything else, lists no root
	dir, _ := os.Getwd()
	var folders []string
	for _, root := range response.Result.Roots {
		if folder := folderOfURI(root.URI); folder == "" || TooBroad(folder) {
			continue
		} else if _, holds := paths.Below(folder, dir); holds {
			folders = slices.Insert(folders, 0, folder)
		} else {
			folders = append(folders, folder)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.answered != nil && response.ID == r.requestID() {
		r.folders = folders
		settle(r.answered)
	}
}

// folderOfURI returns "" unless a URI names a folder on this machine.
func folderOfURI(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return ""
	}
	folder := filepath.FromSlash(parsed.Path)
	if !filepath.IsAbs(folder) { // as in file:///C:/src
		folder = strings.TrimPrefix(folder, `\`)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return ""
	}
	return filepath.Clean(folder)
}

// mayBuild extends [mayBuildUnasked] to the folders that the client has open.
func (r *clientRoots) mayBuild(root string) bool {
	return mayBuildUnasked(root) || slices.ContainsFunc(r.known(), func(folder string) bool {
		_, inside := paths.Below(paths.Resolve(folder), root)
		return inside && !TooBroad(root)
	})
}
