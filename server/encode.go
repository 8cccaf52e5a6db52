package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"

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

// emptyContent is the member of the SDK's empty result that a tool's members take the place of.
const emptyContent = `"content":[]`

// encodeToolResult returns the JSON members of a tool's result, without braces, in a buffer from the pool.
func encodeToolResult(reply any, failure error) *bytes.Buffer {
	buf := takeBuffer()
	text, isText := reply.(plainText)
	if failure == nil && !isText {
		if failure = appendStructured(buf, reply); failure == nil {
			return buf
		}
		buf.Reset()
	}
	isError := `}],"isError":false`
	if failure != nil {
		text, isError = plainText(failure.Error()), `}],"isError":true`
	}
	buf.WriteString(`"content":[{"type":"text","text":`)
	_ = appendJSON(buf, text)
	buf.WriteString(isError)
	return buf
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

// appendResponse writes the SDK's response under the id as the client spelled it, with the tool's members if any.
func appendResponse(buf *bytes.Buffer, id json.RawMessage, response *jsonrpc.Response, toolResult *bytes.Buffer) {
	buf.WriteString(`{"jsonrpc":"2.0","id":`)
	buf.Write(id)
	switch {
	case response.Error != nil:
		// The SDK gives no code to its complaints about the order of requests.
		failure := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest}
		if coded, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
			failure = *coded
		}
		failure.Message = response.Error.Error()
		buf.WriteString(`,"error":`)
		_ = appendJSON(buf, failure) // its data is JSON from the SDK
	case toolResult != nil:
		before, after, _ := bytes.Cut(response.Result, []byte(emptyContent))
		buf.WriteString(`,"result":`)
		buf.Write(before)
		buf.Write(toolResult.Bytes())
		buf.Write(after)
	default:
		buf.WriteString(`,"result":`)
		buf.Write(response.Result)
	}
	buf.WriteByte('}')
}
