// Package relay lets a command use what a running server knows, and so not examine every file. The server answers
// only from an index that a watcher has just brought up to date. In any other case the command does the work itself.
package relay

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"reflect"
	"runtime/debug"

	"sindexer/internal/config"
	"sindexer/internal/files/environ"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/index/home"
	"sindexer/internal/relay/socket"
	"sindexer/internal/roots"
	"sindexer/internal/search/scan"
)

// Call is a verb of the command line, for a server to run.
type Call struct {
	Verb string
	// UsesServices says that the answer depends on the embedding service and Milvus.
	UsesServices bool
	// Arguments are the verb's own business.
	Arguments []byte
}

// Runner runs a call in a server, and returns its outcome. After an error the command tries by itself.
type Runner func(ctx context.Context, folder string, call Call) ([]byte, error)

// question has a call, or else the needs of a pattern for which it wants a shortlist.
type question struct {
	Call     *Call
	Folder   string
	Services uint64
	Needs    scan.Needs
}

type answer struct {
	Outcome     []byte
	Environment environ.Values
	Shortlist   shortlist
}

// servicesOf identifies the services of a config. A command must not spend a key that only the server has.
func servicesOf(c *config.Config) uint64 {
	return source.Hash(fmt.Appendf(nil, "%#v", []any{c.Embedding, c.Milvus, c.Notices}))
}

// Encode and Decode turn arguments into bytes and back. Unlike JSON, they keep text that is not UTF-8.
func Encode(value any) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		panic(err) // only a type can be at fault
	}
	return data.Bytes()
}

// Decode reverses [Encode].
func Decode(data []byte, into any) error {
	reflect.ValueOf(into).Elem().SetZero() // zero fields are not sent
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}

// Offer has a registry answer commands about each root that it opens from now on.
func Offer(registry *roots.Registry, run Runner) {
	registry.WhileOpen(func(root *roots.Root) (stop func()) {
		stop, _ = socket.Listen(registry.Home.Sockets(), root.Root(), func(ctx context.Context, data []byte, consent func()) []byte {
			// The command meets the same fault when it does the work, and reports it.
			defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
			defer func() { _ = recover() }()
			var q question
			if Decode(data, &q) != nil {
				return nil
			}
			if a := respond(ctx, registry, root, run, q, consent); a != nil {
				return Encode(a)
			}
			return nil
		}) // without a socket, commands only take longer
		return stop
	})
}

func respond(ctx context.Context, registry *roots.Registry, root *roots.Root, run Runner, q question, consent func()) *answer {
	if !root.Watching() || q.Call != nil && !canRun(registry, root, q) {
		return nil
	}
	// A scan that is cut short would cost the server its watcher.
	snapshot, missing, err := root.Current(context.WithoutCancel(ctx))
	if err != nil {
		return nil
	}
	defer snapshot.Release()
	if missing > 0 || ctx.Err() != nil {
		return nil
	}
	consent()
	var a answer
	if q.Call == nil {
		a.Shortlist, err = shortlistOf(root, snapshot, q.Needs)
	} else {
		a.Outcome, err = run(ctx, q.Folder, *q.Call)
		a.Environment = environ.Seen()
	}
	if err != nil {
		return nil
	}
	return &a
}

// canRun reports whether a call would go to this root's index, with the same services, if the command ran it.
func canRun(registry *roots.Registry, root *roots.Root, q question) bool {
	if q.Call.UsesServices && q.Services != servicesOf(&registry.Config) {
		return false
	}
	answering, _ := registry.RootFor(paths.Resolve(q.Folder))
	return answering == root.Root()
}

// Run has a server run a call on an absolute folder, if one will.
func Run(ctx context.Context, c *config.Config, folder string, call func() Call) (outcome []byte, ok bool) {
	for _, path := range socketsFor(c, folder) {
		if a, err := ask(ctx, path, question{Call: new(call()), Folder: folder, Services: servicesOf(c)}); err == nil && a.Environment.HoldHere() {
			return a.Outcome, true
		}
	}
	return nil, false
}

// socketsFor returns none to a command that is told not to rely on a watcher, or to log its work.
func socketsFor(c *config.Config, folder string) []string {
	dir, err := c.HomeDir()
	if err != nil || c.NoWatch || c.Log != nil {
		return nil
	}
	return socket.Find(home.Dir(dir).Sockets(), paths.Resolve(folder))
}

func ask(ctx context.Context, path string, q question) (a answer, err error) {
	data, err := socket.Ask(ctx, path, Encode(q))
	if err == nil {
		err = Decode(data, &a)
	}
	return a, err
}
