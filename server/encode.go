package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sindexer/internal/render"
)

// WriteJSON writes a reply as one line of JSON. It leaves <, > and & as they are: code is full of them,
// and their escapes cost tokens.
func WriteJSON(w io.Writer, reply any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(reply)
}

// marshal is [WriteJSON] into memory, without the line break.
func marshal(value any) ([]byte, error) {
	var line bytes.Buffer
	err := WriteJSON(&line, value)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}

// toolResult is the result of tools/call. It has the fields of [mcp.CallToolResult] without that type's nested
// MarshalJSON methods, which added over a third to the CPU time of a search's round trip.
type toolResult struct {
	StructuredContent any            `json:"structuredContent,omitempty"`
	Content           [1]textContent `json:"content"`
	IsError           bool           `json:"isError"`
	// ResultType and Meta are set from statelessRevision on.
	ResultType string   `json:"resultType,omitempty"`
	Meta       mcp.Meta `json:"_meta,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// newToolResult holds a reply twice, unless it is [plainText]: as an object, and as text for the clients that read only that.
func newToolResult(reply any, failure error) (result toolResult) {
	text, isText := reply.(plainText)
	if failure == nil && !isText {
		var object []byte
		if object, failure = marshal(reply); failure == nil {
			text, result.StructuredContent = plainText(object), reply
		}
	}
	if failure != nil {
		text, result.IsError = plainText(failure.Error()), true
	}
	result.Content[0] = textContent{"text", string(text)}
	return result
}

// forSDK returns the result for a transport that takes only the SDK's type.
func (r toolResult) forSDK() *mcp.CallToolResult {
	return &mcp.CallToolResult{
		StructuredContent: r.StructuredContent, Content: []mcp.Content{&mcp.TextContent{Text: r.Content[0].Text}}, IsError: r.IsError,
	}
}

// encodeWithObject returns the response for a result whose text is its structured content, and so need not be encoded again.
// That saves a tenth of the CPU time of a search's round trip (search_code on the Starlette repository).
func (r toolResult) encodeWithObject(id json.RawMessage) []byte {
	object := r.Content[0].Text
	line := bytes.NewBuffer(make([]byte, 0, len(object)*9/4+256))
	fmt.Fprintf(line, `{"jsonrpc":"2.0","id":%s,"result":{"structuredContent":`, id)
	line.WriteString(object)
	rest := line.Len()
	r.StructuredContent = nil
	_ = WriteJSON(line, r) // it is all text
	// The other fields join the object that is open, and the line break makes way for the last brace.
	line.Bytes()[rest], line.Bytes()[line.Len()-1] = ',', '}'
	return line.Bytes()
}

// encodeResponse returns a JSON-RPC response, under the id as the client spelled it.
func encodeResponse(id json.RawMessage, result any, failure error) []byte {
	if r, ok := result.(toolResult); ok && r.StructuredContent != nil && id != nil {
		return r.encodeWithObject(id)
	}
	response := struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Result  any             `json:"result,omitempty"`
		Error   *jsonrpc.Error  `json:"error,omitempty"`
	}{Version: "2.0", ID: id, Result: result}
	if failure != nil {
		// The SDK gives no code to its complaints about the order of requests.
		wire := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest}
		if coded, ok := errors.AsType[*jsonrpc.Error](failure); ok {
			wire = *coded
		}
		wire.Message = render.Brief(failure).Error()
		response.Result, response.Error = nil, &wire
	}
	line, _ := marshal(response) // every part has been encoded or decoded before
	return line
}
