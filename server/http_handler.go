package server

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"
)

const endpoint = "/mcp"

const teamInstructions = ` This is a shared server: a path names a folder on its machine, ` +
	`not on yours, and it does not see your local edits. A call with any other path is answered with the list of ` +
	`folders that you may use.`

// team answers the HTTP requests of a team server. It keeps nothing between requests, so each one stands or falls
// by its own token.
type team struct {
	// server has no engine: a call gets only the confined one of its token.
	*server
	tokens          *tokenFile
	requests, calls *semaphore.Weighted
	// unsent has, for each token, an *atomic.Int64 of the bytes that its clients have yet to take.
	unsent sync.Map
	// running ends when calls are to stop.
	running     context.Context
	cancelCalls context.CancelFunc
}

// grantKey is where a request's context holds its [grant].
type grantKey struct{}

func newTeam(s *server, tokens *tokenFile) *team {
	t := &team{server: s, tokens: tokens}
	t.requests, t.calls = semaphore.NewWeighted(maxRequests), semaphore.NewWeighted(maxCalls)
	t.running, t.cancelCalls = context.WithCancel(context.Background())
	return t
}

func (t *team) routes(opts *TeamOptions, tools []definition) http.Handler {
	sdk := newSDKServer(opts.identity(), opts.instructions()+teamInstructions)
	for _, tool := range tools {
		sdk.AddTool(tool.describe(), t.handler(tool))
	}
	transport := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxBodyBytes,
		DisableLocalhostProtection: opts.BehindProxy,
	})
	routes := http.NewServeMux()
	routes.Handle(endpoint, http.NewCrossOriginProtection().Handler(t.admit(transport)))
	return routes
}

// admit lets a request through if its token is listed and there is room for it.
func (t *team) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		granted := t.tokens.lookUp(strings.TrimSpace(token))
		if granted == nil || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="sindexer"`)
			http.Error(w, "send the header 'Authorization: Bearer TOKEN' with a token that the server lists", http.StatusUnauthorized)
			return
		}
		if !t.requests.TryAcquire(1) {
			w.Header().Set("Retry-After", "1")
			http.Error(w, "the server is busy; try again shortly", http.StatusServiceUnavailable)
			return
		}
		defer t.requests.Release(1)
		unsent, _ := t.unsent.LoadOrStore(strings.TrimSpace(token), new(atomic.Int64))
		out := &outbox{ResponseWriter: w, tokenUnsent: unsent.(*atomic.Int64)}
		next.ServeHTTP(out, r.WithContext(context.WithValue(context.WithValue(r.Context(), grantKey{}, granted), outboxKey{}, out)))
	})
}

// handler runs a tool with what its request's token allows, which is the only way from HTTP to an engine.
func (t *team) handler(tool definition) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		granted := ctx.Value(grantKey{}).(*grant)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(t.running, cancel)()
		if t.acquireCall(ctx, ctx.Value(outboxKey{}).(*outbox)) != nil {
			return newToolResult(nil, errInterrupted).forSDK(), nil
		}
		defer t.calls.Release(1)
		return newToolResult(t.answer(ctx, tool, call{
			engine: granted.engine, arguments: request.Params.Arguments, readOnly: !granted.write, workspace: workspace{served: granted.roots},
			progressToken: request.Params.GetProgressToken(), notify: request.Session.NotifyProgress,
		})).forSDK(), nil
	}
}
