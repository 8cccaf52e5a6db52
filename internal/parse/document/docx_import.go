package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"html"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"path"
	"strconv"
	"strings"

	"sindexer/internal/lazy"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// addImport adds the text of an altChunk: a file in another format, which Word merges only when it opens the document.
// Programs that generate documents often put all their content in one.
func (w *wordReader) addImport(id string) error {
	const deepest = 3
	name := w.imports[id]
	delete(w.imports, id)
	part, err := w.archive.openPart(name)
	if errors.Is(err, errNoPart) {
		return nil
	} else if err != nil {
		return err
	}
	defer part.Close()
	content, err := io.ReadAll(&limitedReader{part, MaxText})
	if err != nil {
		return err
	}
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		if w.depth == deepest {
			return ErrTooLarge
		}
		text, err := readDOCX(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), w.archive.left, w.depth+1)
		w.text = append(w.text, text...)
		return err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	switch strings.ToLower(path.Ext(name)) {
	case ".txt":
	case ".mht", ".mhtml":
		text, err = mainPage(text)
		text = stripHTML(text)
	default:
		if strings.HasPrefix(text, `{\rtf`) {
			text = stripRTF(text)
		} else {
			text = stripHTML(text)
		}
	}
	for line := range strings.Lines(text) {
		w.line = append(w.line, strings.TrimSpace(line)...)
		if w.cells > 0 {
			w.line = append(w.line, '\n')
		} else {
			w.endLine()
		}
	}
	return err
}

// mainPage returns the HTML of a web archive, which is a mail message with the page as its first part.
func mainPage(archive string) (string, error) {
	message, err := mail.ReadMessage(strings.NewReader(archive))
	if err != nil {
		return "", err
	}
	body, encoding := message.Body, message.Header.Get("Content-Transfer-Encoding")
	if _, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type")); parameters["boundary"] != "" {
		part, err := multipart.NewReader(body, parameters["boundary"]).NextRawPart()
		if err != nil {
			return "", err
		}
		body, encoding = part, part.Header.Get("Content-Transfer-Encoding")
	}
	switch strings.ToLower(encoding) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	page, err := io.ReadAll(body)
	return string(page), err
}

var htmlMarkup = lazy.Regexp(`(?is)<!--.*?(?:-->|$)|<(?:script|style)\b.*?(?:</(?:script|style)>|$)|</?[a-z!?][^>]*(?:>|$)|\s+`)

// stripHTML leaves a line for each block.
func stripHTML(page string) string {
	return html.UnescapeString(htmlMarkup().ReplaceAllStringFunc(page, func(markup string) string {
		if markup[0] != '<' {
			return " "
		}
		name, _, _ := strings.Cut(strings.Trim(markup[:min(len(markup), 12)], "</>"), " ")
		switch strings.ToLower(name) {
		case "p", "br", "div", "li", "tr", "pre", "title", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6":
			return "\n"
		case "td", "th":
			return " "
		}
		return ""
	}))
}

var rtfToken = lazy.Regexp(`(?s)^(?:\\'([0-9a-fA-F]{2})|\\u(-?\d+) ?(?:\\'..|[^\\{}])?|\\([a-zA-Z]+)-?\d* ?|\\.|[^\\{}]+|.)`)

// stripRTF drops control words, and the groups that hold tables of styles, pictures and the like.
func stripRTF(rest string) string {
	var text strings.Builder
	depth, hiddenFrom, unbroken := 0, 0, strings.NewReplacer("\r", "", "\n", "")
	for rest != "" {
		m := rtfToken().FindStringSubmatch(rest)
		token, word := m[0], m[3]
		switch rest = rest[len(token):]; {
		case token == "{":
			depth++
		case token == "}":
			if depth--; depth < hiddenFrom {
				hiddenFrom = 0
			}
		case hiddenFrom > 0:
		case token == `\*`, word == "fonttbl", word == "colortbl", word == "stylesheet", word == "info", word == "pict":
			hiddenFrom = depth
		case m[1] != "":
			code, _ := strconv.ParseUint(m[1], 16, 8)
			text.WriteRune(charmap.Windows1252.DecodeByte(byte(code)))
		case m[2] != "":
			code, _ := strconv.Atoi(m[2])
			text.WriteRune(rune(uint16(code)))
		case word == "par", word == "line", word == "row":
			text.WriteByte('\n')
		case word == "tab", word == "cell", token == `\~`:
			text.WriteByte(' ')
		case word == "":
			text.WriteString(unbroken.Replace(strings.TrimPrefix(token, `\`)))
		}
	}
	return text.String()
}
