package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxLineBytes = mcp.DefaultMaxLineLength

var errLineTooLong = &jsonrpc.Error{
	Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("parse error: the line is longer than %d MiB", maxLineBytes>>20),
}

// readLine returns the next line without the space around it, valid until the next read.
// It passes over the whole of a line that is too long, and returns errLineTooLong.
func readLine(in *bufio.Reader) ([]byte, error) {
	line, err := in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var more []byte
		if more, err = in.ReadSlice('\n'); len(line) <= maxLineBytes {
			line = append(line, more...)
		}
	}
	if len(line) > maxLineBytes {
		return nil, errLineTooLong
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	// PowerShell starts a pipe with a byte order mark.
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), nil
}

// envelope is a JSON-RPC message as it arrives.
type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  *string         `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

// decodeRequest returns a message's request and the id to answer it, or the error, under. It returns neither
// a request nor an error for a response: the server asks nothing, and a response is never answered.
func decodeRequest(message []byte) (request *jsonrpc.Request, replyID json.RawMessage, err error) {
	var e envelope
	err = json.Unmarshal(message, &e)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, nil, parseError(err)
	}
	id, replyID := decodeID(e.ID)
	switch {
	case e.Method == nil && (e.Result != nil || e.Error != nil):
		return nil, nil, nil
	case err != nil || e.Method == nil || e.Version != "2.0":
		return nil, replyID, invalidRequest(`send an object with "jsonrpc":"2.0" and a method`)
	case e.ID != nil && !id.IsValid():
		return nil, replyID, invalidRequest("the id must be a string or a number")
	}
	return &jsonrpc.Request{ID: id, Method: *e.Method, Params: e.Params}, replyID, nil
}

// decodeID returns the id in the SDK's form, which rounds large numbers, and the exact one to send back.
func decodeID(raw json.RawMessage) (jsonrpc.ID, json.RawMessage) {
	var value any
	if json.Unmarshal(raw, &value) == nil {
		if id, err := jsonrpc.MakeID(value); err == nil && id.IsValid() {
			return id, bytes.ToValidUTF8(raw, []byte("\ufffd"))
		}
	}
	return jsonrpc.ID{}, nil
}

// callParams are the parameters of tools/call.
type callParams struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Meta      struct {
		ProgressToken any       `json:"progressToken"`
		Revision      string    `json:"io.modelcontextprotocol/protocolVersion"`
		Capabilities  *struct{} `json:"io.modelcontextprotocol/clientCapabilities"`
	} `json:"_meta"`
}

// cancelledID returns the request that a cancellation names, or an id that no request has.
func cancelledID(params json.RawMessage) jsonrpc.ID {
	var cancellation struct{ RequestID json.RawMessage }
	_ = json.Unmarshal(params, &cancellation) // a notification gets no complaint
	id, _ := decodeID(cancellation.RequestID)
	return id
}

func parseError(cause error) error {
	return &jsonrpc.Error{
		Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("parse error: %v; send one JSON message per line", cause),
	}
}

func invalidRequest(fix string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "invalid request: " + fix}
}
