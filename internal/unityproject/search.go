package unityproject

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/unity"
	"sindexer/internal/search/rank"
)

// mostWords is the length beyond which a query is taken for prose or pasted code, and not for the names of assets.
const mostWords = 12

// assetWords show that a query of several words is after objects.
var assetWords = strings.Fields("prefab prefabs scene scenes object objects gameobject gameobjects asset assets attached")

// Enrich adds to a ranking what the query's own words cannot find: the hotfixes of a member that it names, and the
// objects that hold a script or are a prefab that it names. Their scores mean nothing beside the others, so they
// take turns.
func (p *Project) Enrich(ranking *rank.Ranking, request rank.Request) {
	words := strings.Fields(request.Query.Text)
	if len(words) > mostWords || request.Semantic != nil && request.Semantic.Only {
		return
	}
	var related []rank.Hit
	if len(words) == 1 && len(request.Query.Required)+len(request.Query.Excluded) == 0 {
		related = p.hotfixHits(strings.TrimSuffix(words[0], "()"), request.Allows)
	}
	wanted := len(words) == 1 || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(assetWords, strings.ToLower(word)) })
	if p.IsUnity() {
		if named := p.namedObjects(request); len(named) > 0 {
			ranking.Hits, ranking.Confidence = interleave(ranking.Hits, named, always, request.Count), "high"
		}
		if wanted || len(ranking.Hits) < request.Count {
			related = append(related, p.objectHits(words, request)...)
		}
	}
	if len(related) == 0 {
		return
	}
	turn := func(place int) bool { return wanted && place%3 == 1 }
	if hits := ranking.Hits; len(words) == 1 && (len(hits) == 0 || hits[0].Line == 0 && p.File(hits[0].Address).Category != parse.Code) {
		// The filters, or a GUID for a query, have left only chance matches.
		turn, ranking.Confidence = always, "high"
	} else if len(hits) == 0 {
		ranking.Confidence = "medium"
	}
	ranking.Hits = interleave(ranking.Hits, related, turn, request.Count)
}

func always(int) bool { return true }

// namedObjects returns the first objects whose name or path is a query that is no identifier, such as "Main Camera"
// or "Canvas/Button". The ranking itself knows what to do with identifiers.
func (p *Project) namedObjects(request rank.Request) (hits []rank.Hit) {
	const most = 3
	q := request.Query
	name := []byte(path.Base(q.Text))
	words := bm25.Words(string(name))
	if len(words) == 0 || !strings.ContainsAny(q.Text, " /-(") || len(q.Required)+len(q.Excluded) > 0 {
		return nil
	}
	hash, place := segment.NameHash(name), "/"+strings.ToLower(q.Text)
	for at := range p.Corpus.Each(p.Corpus.Lookup(words[len(words)-1].Head()), segment.Defined) {
		if !p.File(at).IsListing() || !request.Allows(at) {
			continue
		}
		chunk := p.Chunk(at)
		isNamed := strings.HasSuffix("/"+strings.ToLower(string(chunk.Symbol)), place)
		for d := range chunk.Definitions() {
			if d.Line == chunk.StartLine && isNamed || d.Name == hash && len(name) == len(q.Text) {
				hits = append(hits, rank.Hit{Address: at, Line: d.Line})
				break
			}
		}
	}
	slices.SortFunc(hits, func(a, b rank.Hit) int { return p.Compare(a.Address, b.Address) })
	return hits[:min(len(hits), most)]
}

// interleave merges two lists, taking from the second at the places that are its turn. The scores stay in order.
func interleave(own, related []rank.Hit, turn func(place int) bool, count int) (hits []rank.Hit) {
	score, seen := 0.0, map[bm25.Address]bool{}
	if len(own) > 0 {
		score = own[0].Score
	}
	for len(hits) < count && len(own)+len(related) > 0 {
		var hit rank.Hit
		if len(own) == 0 || len(related) > 0 && turn(len(hits)) {
			hit, related = related[0], related[1:]
		} else {
			hit, own, score = own[0], own[1:], own[0].Score
		}
		if !seen[hit.Address] {
			hit.Score, seen[hit.Address] = score, true
			hits = append(hits, hit)
		}
	}
	return hits
}

func (p *Project) hotfixHits(name string, allows func(bm25.Address) bool) (hits []rank.Hit) {
	for at, h := range p.hotfixes(name) {
		if allows(at) {
			hits = append(hits, rank.Hit{Address: at, Line: h.Line})
		}
	}
	return hits
}

// objectHits searches again, among the objects that refer to an asset that a word names, with its GUID for the word.
func (p *Project) objectHits(words []string, request rank.Request) []rank.Hit {
	var postings []*bm25.Postings
	aliases := map[string]string{}
	for _, word := range words {
		for _, guid := range p.guidsOf(word) {
			if holders := p.Corpus.Lookup(guid.Word()); holders.Chunks > 0 {
				postings, aliases[word] = append(postings, holders), strings.TrimSpace(aliases[word]+" "+guid.Word())
			}
		}
	}
	if len(postings) == 0 {
		return nil
	}
	translate := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = cmp.Or(aliases[text], text)
		}
		return texts
	}
	q, allows := &request.Query, request.Allows
	q.Text, q.Free = strings.Join(translate(words), " "), strings.Join(translate(strings.Fields(q.Free)), " ")
	q.Phrases, q.Required = translate(q.Phrases), translate(q.Required)
	request.Semantic, request.Allows = nil, func(at bm25.Address) bool {
		return p.File(at).IsListing() && slices.ContainsFunc(postings, func(holders *bm25.Postings) bool { return holders.MarkAt(at) != 0 }) &&
			p.Chunk(at).Kind == symbol.Object && allows(at)
	}
	return rank.Rank(request).Hits
}

// guidsOf returns the GUID that a word is, or those of the scripts or else the prefabs that it names.
func (p *Project) guidsOf(word string) (guids []unity.GUID) {
	if guid, ok := unity.ParseGUID(word); ok {
		return []unity.GUID{guid}
	}
	const mostNamesakes = 8
	assets := p.named(word)
	for _, a := range assets[:min(len(assets), mostNamesakes)] {
		if a.isScript() || path.Ext(a.path) == ".prefab" || path.Ext(a.path) == path.Ext(word) {
			if guid, ok := p.guidOf(a); ok {
				guids = append(guids, guid)
			}
		}
	}
	return guids
}
