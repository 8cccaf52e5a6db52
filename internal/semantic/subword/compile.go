package subword

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTokenBytes bounds the work at each place in a text.
const maxTokenBytes = 1024

// description is a tokenizer.json. Its padding, truncation and post-processor are left to the model.
type description struct {
	Added        []addedToken `json:"added_tokens"`
	Normalizer   step         `json:"normalizer"`
	PreTokenizer step         `json:"pre_tokenizer"`
	Model        struct {
		Type         string          `json:"type"`
		Unknown      string          `json:"unk_token"`
		Prefix       string          `json:"continuing_subword_prefix"`
		MaxWordChars int             `json:"max_input_chars_per_word"`
		Vocabulary   json.RawMessage `json:"vocab"`
		mergeRules
	} `json:"model"`
}

type addedToken struct {
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"`
}

// step is a normalizer or a pre-tokenizer, or a sequence of them.
type step struct {
	Type          string `json:"type"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`
	Clean         bool   `json:"clean_text"`
	SplitChinese  bool   `json:"handle_chinese_chars"`
	StripAccents  *bool  `json:"strip_accents"`
	Lowercase     bool   `json:"lowercase"`
	Length        int    `json:"length"`
	AddSpace      bool   `json:"add_prefix_space"`
	UseRegex      *bool  `json:"use_regex"`
}

// flatten returns the steps of a sequence, or else the step itself, and their types.
func (s step) flatten() (steps []step, types string) {
	if steps = slices.Concat(s.Normalizers, s.PreTokenizers); len(steps) == 0 {
		steps = []step{s}
	}
	names := make([]string, len(steps))
	for i, s := range steps {
		names[i] = cmp.Or(s.Type, "none")
	}
	return steps, strings.Join(slices.Compact(names), " + ")
}

func unsupported(part, found, supported string) error {
	return fmt.Errorf("the %s %.100q is not supported, only %s", part, found, supported)
}

// Compile turns a tokenizer.json into the arguments of [New]. It refuses what it would not run exactly.
func Compile(content []byte) (Settings, []byte, error) {
	var d description
	if err := json.Unmarshal(content, &d); err != nil {
		return Settings{}, nil, err
	}
	settings, err := d.settings()
	if err != nil {
		return Settings{}, nil, err
	}
	ids, err := d.vocabulary()
	if err != nil {
		return Settings{}, nil, err
	}
	if _, ok := ids[d.Model.Unknown]; !ok {
		return Settings{}, nil, fmt.Errorf("the vocabulary lacks its unknown token %.40q", d.Model.Unknown)
	}
	entries := d.pieces(ids)
	d.addLiterals(&entries, ids, newNormalizer(settings.Folding).normalize)
	lengths := make([]int, 0, len(ids))
	for token := range ids {
		if len(token) > maxTokenBytes {
			return Settings{}, nil, fmt.Errorf("the token %.40q is longer than %d bytes", token, maxTokenBytes)
		}
		lengths = append(lengths, utf8.RuneCountInString(token))
	}
	slices.Sort(lengths)
	settings.MedianChars = (lengths[(len(lengths)-1)/2] + lengths[len(lengths)/2]) / 2
	settings.Tokens, settings.Unknown = len(ids), ids[d.Model.Unknown]
	return settings, buildTrie(entries).bytes(), nil
}

func (d *description) settings() (Settings, error) {
	if d.Model.Type != "WordPiece" {
		return Settings{}, unsupported("tokenizer model", d.Model.Type, "WordPiece")
	}
	normalizers, types := d.Normalizer.flatten()
	bert := normalizers[0]
	if types != "BertNormalizer" || len(normalizers) != 1 || !bert.Clean {
		return Settings{}, unsupported("normalizer", types, "one BertNormalizer with clean_text")
	}
	settings := Settings{
		Folding:      Folding{bert.SplitChinese, *cmp.Or(bert.StripAccents, &bert.Lowercase), bert.Lowercase},
		MaxWordChars: d.Model.MaxWordChars,
	}
	switch splitters, types := d.PreTokenizer.flatten(); {
	case types == "BertPreTokenizer":
	case types == "BertPreTokenizer + FixedLength" && len(splitters) == 2 && splitters[1].Length > 0:
		settings.CutChars = splitters[1].Length
	default:
		return Settings{}, unsupported("pre-tokenizer", types, "BertPreTokenizer, alone or before one FixedLength")
	}
	return settings, nil
}

// vocabulary returns the id of each token, having checked that the ids run from 0 without a gap.
func (d *description) vocabulary() (map[string]uint32, error) {
	var ids map[string]uint32
	if err := json.Unmarshal(d.Model.Vocabulary, &ids); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	if len(ids)+len(d.Added) > idMask {
		return nil, errors.New("the vocabulary is too large")
	}
	seen := make([]bool, len(ids))
	for _, id := range ids {
		if int(id) >= len(seen) || seen[id] {
			return nil, fmt.Errorf("the vocabulary's ids do not run from 0 to %d", len(ids)-1)
		}
		seen[id] = true
	}
	return ids, nil
}

func (d *description) pieces(ids map[string]uint32) (entries [vocabularies][]entry) {
	for token, id := range ids {
		entries[wordStarts] = append(entries[wordStarts], entry{token, id})
		if rest, ok := strings.CutPrefix(token, d.Model.Prefix); ok {
			entries[wordContinuations] = append(entries[wordContinuations], entry{rest, id})
		}
	}
	return entries
}

// addLiterals enters the added tokens, and gives the next ids to those that the vocabulary lacks.
func (d *description) addLiterals(entries *[vocabularies][]entry, ids map[string]uint32, normalize func([]byte) []byte) {
	for _, added := range d.Added {
		if _, known := ids[added.Content]; !known && added.Content != "" {
			ids[added.Content] = uint32(len(ids))
		}
		vocabulary, e := added.entry(ids[added.Content], normalize)
		entries[vocabulary] = append(entries[vocabulary], e)
	}
}

func (a addedToken) entry(id uint32, normalize func([]byte) []byte) (vocabulary int, e entry) {
	for flag, set := range map[uint32]bool{singleWord: a.SingleWord, stripLeft: a.StripLeft, stripRight: a.StripRight} {
		if set {
			id |= flag
		}
	}
	if !a.Normalized {
		return rawLiterals, entry{a.Content, id}
	}
	return normalizedLiterals, entry{string(normalize([]byte(a.Content))), id}
}
