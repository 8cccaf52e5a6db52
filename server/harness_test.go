package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sindexer/pipeline"
)

type object = map[string]any

const initialize = `{"jsonrpc":"2.0","id":"init","method":"initialize","params":` +
	`{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
	`{"jsonrpc":"2.0","method":"notifications/initialized"}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// folder makes a folder of files, given as names and contents in turn.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	root := must(filepath.EvalSymlinks(t.TempDir()))
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(root, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// gitFiles are what makes a folder a git work tree.
func gitFiles(dir string) []string {
	return []string{
		dir + "/.git/HEAD", "ref: refs/heads/main\n", dir + "/.git/objects/.keep", "", dir + "/.git/refs/.keep", "",
	}
}

func repository(t testing.TB, files ...string) string {
	t.Helper()
	return folder(t, append(gitFiles("."), files...)...)
}

var sampleFiles = []string{
	"src/retry.go", "package src\n\n// RetryRequest handles retries with backoff.\n" +
		"func RetryRequest(n int) bool {\n\treturn n < 3 && n > 0\n}\n",
	"src/retry.py", "async def retry_later(job):\n    \"\"\"Queue retries.\"\"\"\n    return job\n",
	"guide.md", "# Guide\n\nHow retries work.\n",
}

// generatedFiles are n files that each mention "log".
func generatedFiles(n int) (files []string) {
	for i := range n {
		body := strings.Repeat(fmt.Sprintf("\tlog.Printf(\"step %%d of \\\"%d\\\"\", n)\n", i), 30)
		name := fmt.Sprintf("p%d/f%d.go", i%10, i)
		files = append(files, name, fmt.Sprintf("package p\n\nfunc F%d(n int) {\n%s}\n", i, body))
	}
	return files
}

func setHome(t *testing.T, dir string) {
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
}

func testOptions(t testing.TB) Options {
	return Options{Config: pipeline.Config{Home: t.TempDir()}, Version: "1.2.3", Log: log.New(io.Discard, "", 0)}
}

func callLine(id any, name string, arguments object) string {
	return string(must(json.Marshal(object{
		"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": object{"name": name, "arguments": arguments},
	})))
}

// message is a line of the server's output.
type message struct {
	ID     json.RawMessage
	Method string
	Params mcp.ProgressNotificationParams
	Error  *jsonrpc.Error
	Result struct {
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
		IsError           bool
		ResultType        string
		Tools             json.RawMessage
	}
}

func parseMessage(t testing.TB, line string) (m message) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &m); err != nil {
		t.Fatalf("%v in output %.200q", err, line)
	}
	return m
}

// pipeLines gives a server all its input at once, and returns the lines that it writes.
func pipeLines(t testing.TB, opts Options, lines ...string) []string {
	t.Helper()
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, opts); err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

// pipe is pipeLines after the handshake, with the replies keyed by id.
func pipe(t testing.TB, opts Options, lines ...string) map[string]message {
	t.Helper()
	replies := map[string]message{}
	for _, line := range pipeLines(t, opts, append([]string{initialize}, lines...)...) {
		m := parseMessage(t, line)
		if _, twice := replies[string(m.ID)]; twice {
			t.Fatalf("two replies with id %s", m.ID)
		}
		replies[string(m.ID)] = m
	}
	return replies
}

// running is a server at the far end of two pipes.
type running struct {
	t     testing.TB
	in    *io.PipeWriter
	out   *io.PipeReader
	lines *bufio.Reader
	stop  context.CancelFunc
	// done is closed when the server has returned err.
	done chan struct{}
	err  error
}

func start(t testing.TB, run func(context.Context, io.Reader, io.Writer) error) *running {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	r := &running{t: t, in: in, out: out, lines: bufio.NewReaderSize(out, 1<<16), stop: stop, done: make(chan struct{})}
	go func() {
		defer close(r.done)
		r.err = run(ctx, serverIn, serverOut)
		serverOut.Close()
	}()
	t.Cleanup(func() {
		in.Close()
		out.Close()
		<-r.done
	})
	return r
}

func startServer(t testing.TB, opts Options) *running {
	return start(t, func(ctx context.Context, in io.Reader, out io.Writer) error { return Serve(ctx, in, out, opts) })
}

func testTool(name string, run func(context.Context, call, *struct{}) (plainText, error)) definition {
	return tool[struct{}, plainText]{name: name, run: run}
}

// startWith starts a server that has one tool, and shakes hands with it.
func startWith(t testing.TB, grace time.Duration, opts Options, only definition) *running {
	return start(t, func(ctx context.Context, in io.Reader, out io.Writer) error {
		return serve(ctx, newConnection(in, out, grace), opts, []definition{only})
	}).handshake()
}

func (r *running) send(line string) { must(io.WriteString(r.in, line+"\n")) }

func (r *running) receive() message {
	r.t.Helper()
	return parseMessage(r.t, must(r.lines.ReadString('\n')))
}

func (r *running) handshake() *running {
	r.send(initialize)
	r.receive()
	return r
}

// client is the SDK's client, connected to a server.
type client struct {
	*mcp.ClientSession
	t     *testing.T
	tools map[string]*mcp.Tool
}

func connect(t *testing.T, opts Options) client {
	t.Helper()
	r := startServer(t, opts)
	return connectOver(t, &mcp.IOTransport{Reader: r.out, Writer: r.in})
}

func connectOver(t *testing.T, transport mcp.Transport) client {
	t.Helper()
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	c := client{session, t, map[string]*mcp.Tool{}}
	for _, tool := range must(session.ListTools(t.Context(), nil)).Tools {
		c.tools[tool.Name] = tool
	}
	return c
}

func (c client) call(name string, arguments object) (result *mcp.CallToolResult, text string) {
	c.t.Helper()
	result = must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments}))
	if len(result.Content) != 1 {
		c.t.Fatalf("%s: %d blocks of content, want 1", name, len(result.Content))
	}
	return result, result.Content[0].(*mcp.TextContent).Text
}

// fails checks that a call gives an error result that holds want.
func (c client) fails(name string, arguments object, want string) {
	c.t.Helper()
	if result, text := c.call(name, arguments); !result.IsError || !strings.Contains(text, want) {
		c.t.Errorf("%s %v = %q (isError %v), want an error with %q", name, arguments, text, result.IsError, want)
	}
}

// succeeds returns a call's reply, having checked that its two forms agree and fit the tool's output schema.
func succeeds[R any](c client, name string, arguments object) (reply R) {
	c.t.Helper()
	result, text := c.call(name, arguments)
	if result.IsError {
		c.t.Fatalf("%s %v: %s", name, arguments, text)
	}
	fromText := convert[object](json.RawMessage(text))
	if a, b := must(json.Marshal(fromText)), must(json.Marshal(result.StructuredContent)); string(a) != string(b) {
		c.t.Errorf("%s: the text is %s, but the structured content is %s", name, a, b)
	}
	schema := convert[*jsonschema.Schema](c.tools[name].OutputSchema)
	for field := range schema.Properties {
		schema.Required = append(schema.Required, field)
	}
	if err := must(schema.Resolve(nil)).Validate(fromText); err != nil {
		c.t.Errorf("%s: %s does not fit the schema: %v", name, text, err)
	}
	return convert[R](fromText)
}

func convert[T any](value any) (converted T) {
	if err := json.Unmarshal(must(json.Marshal(value)), &converted); err != nil {
		panic(err)
	}
	return converted
}
