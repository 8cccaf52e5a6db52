package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"sindexer/internal/render"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// WriteJSON writes a reply as one line of JSON. It leaves <, > and & as they are: code is full of them,
// and their escapes cost tokens.
func WriteJSON(w io.Writer, reply any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(reply)
}

// appendJSON leaves buf as it was if it fails, which a string cannot.
func appendJSON(buf *bytes.Buffer, value any) error {
	if err := WriteJSON(buf, value); err != nil {
		return err
	}
	buf.Truncate(buf.Len() - len("\n"))
	return nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func takeBuffer() *bytes.Buffer {
	buf := buffers.Get().(*bytes.Buffer)
	buf.Reset()
	return buf
}

// appendToolResult writes the members of a tool's result, without braces.
func appendToolResult(buf *bytes.Buffer, reply any, failure error) {
	text, isText := reply.(plainText)
	if start := buf.Len(); failure == nil && !isText {
		if failure = appendStructured(buf, reply); failure == nil {
			return
		}
		buf.Truncate(start)
	}
	isError := `}],"isError":false`
	if failure != nil {
		text, isError = plainText(failure.Error()), `}],"isError":true`
	}
	buf.WriteString(`"content":[{"type":"text","text":`)
	_ = appendJSON(buf, text)
	buf.WriteString(isError)
}

// appendStructured writes a reply twice: as an object, and as text for the clients that read only that.
func appendStructured(buf *bytes.Buffer, reply any) error {
	buf.WriteString(`"structuredContent":`)
	start := buf.Len()
	if err := appendJSON(buf, reply); err != nil {
		return err
	}
	object := buf.Bytes()[start:]
	buf.WriteString(`,"content":[{"type":"text","text":"`)
	buf.Grow(2 * len(object))
	buf.Write(escapeCompactJSON(buf.AvailableBuffer()[:2*len(object)], object))
	buf.WriteString(`"}],"isError":false`)
	return nil
}

// escapeCompactJSON makes the inside of a JSON string from compact JSON, in room that is twice as long.
// Such text holds no control characters, so only quotes and backslashes need an escape.
func escapeCompactJSON(room, compact []byte) []byte {
	n := 0
	for _, c := range compact {
		// Written without a branch, which would be mispredicted at every line of a snippet.
		room[n] = '\\'
		n += int(escapeLength[c])
		room[n] = c
		n++
	}
	return room[:n]
}

var escapeLength = [256]uint8{'"': 1, '\\': 1}

// beginResponse writes a response up to its result or error, under the id as the client spelled it.
func beginResponse(buf *bytes.Buffer, id json.RawMessage) {
	buf.WriteString(`{"jsonrpc":"2.0","id":`)
	buf.Write(id)
	buf.WriteByte(',')
}

func appendResponse(buf *bytes.Buffer, id, result json.RawMessage, failure error) {
	beginResponse(buf, id)
	if failure == nil {
		buf.WriteString(`"result":`)
		buf.Write(result)
	} else {
		// The SDK gives no code to its complaints about the order of requests.
		wire := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest}
		if coded, ok := errors.AsType[*jsonrpc.Error](failure); ok {
			wire = *coded
		}
		wire.Message = render.Brief(failure).Error()
		buf.WriteString(`"error":`)
		_ = appendJSON(buf, wire) // its data is JSON from the SDK
	}
	buf.WriteByte('}')
}
