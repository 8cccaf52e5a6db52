// Package socket carries one question from a command to a running server that has the command's root open.
//
// A server has a Unix socket for each root, in a folder that only its user can enter. The exchange is
//
//	server: a byte, to show that it runs
//	command: uint32 length, question
//	server: a byte, once it will answer; then uint32 length, answer
//
// and the server declines by closing the connection.
package socket

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// How long a command waits for each step, before it does the work itself.
const (
	greetingPatience = 100 * time.Millisecond // a suspended server never greets
	consentPatience  = time.Second            // a large build shows its progress when the command waits for it itself
	answerPatience   = 15 * time.Second       // beyond the time limit of a search
)

const (
	maxMessageBytes = 256 << 20
	// maxExchanges may be under way with one socket. Further commands are not greeted.
	maxExchanges = 32
)

// Handler answers a question, or declines with nil. It calls consent as soon as it knows that it will answer.
// Its context ends when the command has gone.
type Handler func(ctx context.Context, question []byte, consent func()) (answer []byte)

// nameOf starts the names of a root's sockets. Only processes that would give the same answers agree on it.
func nameOf(root string) string {
	return fmt.Sprintf("%016x.", xxhash.Sum64String(kinship()+root))
}

// Listen answers questions about a root until stop is called.
func Listen(dir, root string, handle Handler) (stop func(), err error) {
	if kinship() == "" {
		return nil, errors.ErrUnsupported
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil { //nolint:gosec // it is a folder
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	sweep(folder)
	// It gets its name once it listens, or another server might sweep it.
	unique := rand.Text()
	listener, err := net.ListenUnix("unix", addressIn(folder, unique))
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	path := filepath.Join(dir, nameOf(root)+unique)
	if err := os.Rename(filepath.Join(dir, unique), path); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	go accept(ctx, listener, handle)
	return sync.OnceFunc(func() {
		cancel()
		_, _ = os.Remove(path), listener.Close() // what is left is swept
	}), nil
}

// sweep removes the sockets of servers that were killed.
func sweep(folder *os.File) {
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if !strings.Contains(name, ".") {
			continue
		}
		if conn, err := net.DialUnix("unix", nil, addressIn(folder, name)); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(filepath.Join(folder.Name(), name))
		}
	}
}

func accept(ctx context.Context, listener *net.UnixListener, handle Handler) {
	for turns := make(chan struct{}, maxExchanges); ctx.Err() == nil; {
		turns <- struct{}{}
		conn, err := listener.AcceptUnix()
		go func() {
			defer func() { <-turns }()
			if err != nil {
				time.Sleep(time.Second) // the process may be out of descriptors
				return
			}
			serve(ctx, conn, handle)
		}()
	}
}

func serve(ctx context.Context, conn *net.UnixConn, handle Handler) {
	defer conn.Close()
	nod := func() { _, _ = conn.Write([]byte{1}) } // a failure shows in the next read
	if !isSameUser(conn) || conn.SetDeadline(time.Now().Add(consentPatience+answerPatience)) != nil {
		return
	}
	nod()
	question, err := receive(conn)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = conn.Read(make([]byte, 1))
		cancel()
	}()
	if answer := handle(ctx, question, sync.OnceFunc(nod)); answer != nil && ctx.Err() == nil {
		_ = send(conn, answer) // the command will do without
	}
}

// Find returns the sockets of the servers that have a folder, or one above it, open. The nearest come first.
func Find(dir, folder string) (paths []string) {
	entries, _ := os.ReadDir(dir) // without the folder, no server has run
	for below := ""; len(entries) > 0 && folder != below; below, folder = folder, filepath.Dir(folder) {
		name := nameOf(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), name) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// Ask puts a question to the server at a socket.
func Ask(ctx context.Context, path string, question []byte) (answer []byte, err error) {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	conn, err := net.DialUnix("unix", nil, addressIn(folder, filepath.Base(path)))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if !isSameUser(conn) {
		return nil, os.ErrPermission
	}
	within := func(patience time.Duration) { _ = conn.SetDeadline(time.Now().Add(patience)) } // it fails only once closed
	within(greetingPatience)
	if err := send(conn, question); err != nil {
		return nil, err
	}
	for _, next := range []time.Duration{consentPatience, answerPatience} {
		if _, err := io.ReadFull(conn, make([]byte, 1)); err != nil {
			return nil, err
		}
		within(next)
	}
	return receive(conn)
}

func send(conn net.Conn, message []byte) error {
	_, err := (&net.Buffers{binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message}).WriteTo(conn)
	return err
}

func receive(conn net.Conn) ([]byte, error) {
	var length uint32
	if err := binary.Read(conn, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length > maxMessageBytes {
		return nil, errors.New("the message is too long")
	}
	message := make([]byte, length)
	_, err := io.ReadFull(conn, message)
	return message, err
}

// addressIn goes by way of an open folder, since an address holds only about 100 bytes.
func addressIn(folder *os.File, name string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), name)}
}
