package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sindexer/internal/files/realpath"
)

// Limits of the team server.
const (
	maxBodyBytes   = 1 << 20
	maxHeaderBytes = 32 << 10
	// maxRequests may be under way at once.
	maxRequests = 256

	readTimeout = 30 * time.Second
	// replyTimeout frees the place of a client that does not read its reply.
	replyTimeout = 5 * time.Minute
	idleTimeout  = 2 * time.Minute
)

// TeamOptions set up [ServeTeam].
type TeamOptions struct {
	Options
	// Address is the host and port to listen on.
	Address string
	// Roots are the only folders that are served.
	Roots []string
	// TokenFile holds a bearer token on each line, then optionally "write" and the roots that it is limited to.
	// It is read again for every request.
	TokenFile string
	// CertFile and KeyFile, in PEM form, turn TLS on. An Address off loopback needs them, or BehindProxy.
	CertFile, KeyFile string
	// BehindProxy says that a proxy in front provides TLS, and may pass on any Host header.
	BehindProxy bool
	// Listening, if set, is given the endpoint's URL once it accepts requests.
	Listening func(url string)
}

// ServeTeam speaks MCP over Streamable HTTP at /mcp until ctx is done. It then gives the calls under way a few seconds
// to finish, stops background work and keeps what is done.
func ServeTeam(ctx context.Context, opts TeamOptions) error {
	offered, _ := opts.offer()
	return serveTeam(ctx, opts, offered, grace)
}

func serveTeam(ctx context.Context, opts TeamOptions, tools []definition, grace time.Duration) (err error) {
	opts.Log = cmp.Or(opts.Log, log.Default())
	if err := opts.check(); err != nil {
		return err
	}
	opts.Config.MayBuild = func(string) bool { return true } // a confined engine asks only about its roots
	engine, err := openEngine(opts.Options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	tokens, err := openTokenFile(opts.TokenFile, opts.Roots, engine, opts.Log)
	if err != nil {
		return err
	}
	t := newTeam(&server{log: opts.Log}, tokens)
	defer t.cancelCalls()
	web := &http.Server{
		Handler: t.routes(&opts, tools), ErrorLog: opts.Log, MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: readTimeout, WriteTimeout: replyTimeout, IdleTimeout: idleTimeout,
	}
	listener, err := opts.listen(ctx)
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	// Calls that outlast the time of grace are cancelled, and get as long again to say so.
	defer time.AfterFunc(grace, t.cancelCalls).Stop()
	closing, stop := context.WithTimeout(context.WithoutCancel(ctx), 2*grace)
	defer stop()
	if web.Shutdown(closing) != nil {
		err = errors.Join(err, web.Close())
	}
	return err
}

// check refuses options that would expose more than was meant.
func (o *TeamOptions) check() error {
	switch {
	case len(o.Roots) == 0:
		return errors.New("there is nothing to serve; name a folder with --root")
	case o.Config.Settings.FollowSymlinks:
		return errors.New("FOLLOW_SYMLINKS would lead out of the served folders; unset it, and name the targets with --root")
	}
	for _, root := range o.Roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return fmt.Errorf("the root %q is not a folder", root)
		}
		if file, err := realpath.Of(o.TokenFile); err == nil && encloses(root, file) {
			return fmt.Errorf("the token file lies in the root %s, where a search could find it; move it out", root)
		}
	}
	return checkExposure(o.Address, o.CertFile != "" || o.BehindProxy)
}

// encloses reports whether a file lies somewhere below dir.
func encloses(dir, file string) bool {
	for file, _ = filepath.Abs(file); file != filepath.Dir(file); {
		if file = filepath.Dir(file); sameFolder(file, dir) {
			return true
		}
	}
	return false
}

// checkExposure refuses to send tokens and code over a network in the clear.
func checkExposure(address string, encrypted bool) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("%w; give a host and a port, such as 127.0.0.1:7700", err)
	}
	if ip, _ := netip.ParseAddr(host); encrypted || ip.IsLoopback() || strings.EqualFold(host, "localhost") {
		return nil
	}
	return fmt.Errorf("%s is not a loopback address, so it needs TLS; give --tls-cert and --tls-key, "+
		"or --behind-proxy if a proxy provides it", address)
}

func (o *TeamOptions) listen(ctx context.Context) (net.Listener, error) {
	var secure *tls.Config
	if o.CertFile != "" || o.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load the TLS certificate and key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Address)
	if err != nil {
		return nil, err
	}
	scheme := "http"
	if secure != nil {
		scheme, listener = "https", tls.NewListener(listener, secure)
	}
	if o.Listening != nil {
		o.Listening(fmt.Sprintf("%s://%s%s", scheme, listener.Addr(), endpoint))
	}
	return listener, nil
}
