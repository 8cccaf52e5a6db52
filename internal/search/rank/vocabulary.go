package rank

import (
	"strings"
	"sync"

	"sindexer/bm25"
)

// usage is what a word of a query does besides naming a subject.
type usage uint16

const (
	stopWord   usage = 1 << iota // says nothing
	fillerWord                   // frames a question or a task
	asksTest
	asksExample
	asksDocs
	asksConfig
	asksHistory
	verb       // common at the start of a task
	clauseWord // rare in the name of a subject
	locator    // comes before the place of something
	introducer // comes between a type of file and its subject
	particle   // commoner in a sentence than in the name of a subject

	asksAny = asksTest | asksExample | asksDocs | asksConfig | asksHistory
)

var usages = sync.OnceValue(func() map[string]usage {
	usages := map[string]usage{}
	for use, words := range map[usage]string{
		stopWord: `a an and are as at be been being but by can could did do does doesn don for from had has have how i if in
			into is isn it its me my of on or our s should so t than that the their them then there these they this those to
			via was we were what when where whether which while who why will with would you your`,
		fillerWord: `about across add added adds after all allow also any avoid before better between both bug code correct
			correctly defined different during each ensure find fix fixed fixes functionality handle handled handles handling
			implement implementation implemented implements improve instead internally internals issue like logic make
			mechanism missing more need new no not now only other over proper properly refactor remove same several simplify
			some support through under unnecessary unused up update use used uses using way without work works
			actually adjust always another change changed changes clarify cleanup edge efficient enhance existing expose
			further improved improvement incorrect incorrectly introduce just longer minor optimization optimize performance
			possible potential prefer prevent problem redundant regression removed revert slightly small still tweak typo typos
			unneeded updated very wrong`,
		asksTest:    `test tests tested spec specs unittest testcase fixture fixtures`,
		asksExample: `example examples sample samples demo demos benchmark benchmarks`,
		asksDocs:    `doc docs documentation documented readme guide guides tutorial manual faq notes`,
		asksConfig: `config configuration configure configured setting settings manifest ci workflow dependencies version
			versions`,
		asksHistory: `changelog changelogs release releases`,
		verb: `accept add adjust align allow always append apply avoid bump call catch change check choose clarify clean
			cleanup clear combine compute convert copy correct create define delete deprecate detect disable disallow do
			document don drop eliminate emit enable enforce ensure escape expose extend extract fail fix fixes force get guard
			handle hide ignore implement improve include increase initialize inline introduce keep let limit make mark merge
			migrate move never normalize omit only optimise optimize parse pass prefer prepare preserve prevent propagate provide
			raise reduce refactor reject remove removes rename reorder replace report require reset resolve respect restore
			return reuse revert rework rewrite run send set show simplify skip speed split stop strip support switch throw treat
			try turn tweak unify update upgrade use validate verify warn wrap write adds`,
		locator:    `in of from to on`,
		introducer: `that for of on where about which`,
		particle:   `a an in the to`,
		clauseWord: `after are be before bug cannot doesn don fix fixed fixes has if instead is issue longer missing more no not
			now only should than typo unnecessary unused was when`,
	} {
		for word := range strings.FieldsSeq(words) {
			usages[word] |= use
		}
	}
	return usages
})

// spellings are words that code uses for one another. Groups are set apart by commas.
const spellings = `address addr, allocate alloc, application app, argument arg, asynchronous asynchronously async,
	attribute attr, authentication auth, authorization auth, boolean bool, buffer buf, calculate calc, callback cb,
	certificate cert, channel chan, character char, column col, command cmd, compare comparison cmp, condition cond,
	configuration config conf cfg, connection conn, constant const, context ctx, control ctl ctrl,
	convert conversion conv, copy cpy, count cnt, current cur, database db, declaration decl, definition define def,
	delete del remove, dependency dep, descriptor desc fd, destination dest dst, device dev, dictionary dict,
	difference diff, directory dir folder, document doc, element elem, environment env, error err, evaluate eval,
	exception exc, execute exec, expression expr, extension ext, filesystem fs, format fmt, function func fn,
	generate gen, header hdr, identifier id, image img, index idx, information info, initialize init, integer int,
	interrupt irq, iterator iter, length len, library lib, manager mgr, maximum max, memory mem, message msg,
	minimum min, multiplexer mux, namespace ns, number num, object obj, operation op, option opt, package pkg,
	packet pkt, parameter param, password passwd, permission perm, pointer ptr, position pos, previous prev,
	process proc, property prop, protocol proto, random rand, receive recv, reference ref, register registration registry,
	regex regexp, repository repo, request req, resolve resolution, response resp res, schedule sched, sequence seq,
	signal sig, socket sock, source src, specification spec, statement stmt, statistics stats, string str,
	subscribe subscription, synchronize synchronous sync, system sys, temporary temp tmp, transaction tx txn,
	utility util, value val, variable var, vector vec, verify verification, websocket ws, windows win`

// synonyms are words of which a question may have one and the code another.
const synonyms = `check validate verify, reject deny, remove strip drop, create make build, start begin launch,
	stop abort cancel, close shutdown, limit max cap, size length, large big huge, find search lookup,
	fetch retrieve load, save store persist, send emit, combine merge join, split separate,
	copy clone duplicate, clear reset, allow permit, skip ignore, show display print, throw raise, error exception,
	fail failure, convert transform, encode serialize, decode deserialize, choose select pick, wait block,
	sort order, replace substitute, credential auth, login signin, expire ttl, timeout deadline, job task,
	option flag, argument parameter, field property attribute, repeat retry, listener handler callback`

var (
	spellingsByStem = sync.OnceValue(func() map[string][]string { return groupsByStem(spellings) })
	synonymsByStem  = sync.OnceValue(func() map[string][]string { return groupsByStem(synonyms) })
)

// groupsByStem lists under each word's stem the stems of its groups.
func groupsByStem(groups string) map[string][]string {
	byStem := map[string][]string{}
	for group := range strings.SplitSeq(groups, ",") {
		stems := strings.Fields(group)
		for i := range stems {
			stems[i] = bm25.Stem(stems[i])
		}
		for _, stem := range stems {
			byStem[stem] = append(byStem[stem], stems...)
		}
	}
	return byStem
}

// agentNounVariant links an -er noun to its verb, which the stemmer does not. It returns the term for "parser" given "parsing", and the reverse.
func agentNounVariant(word, stem string) string {
	if len(stem) < 3 || stem[0] < 'a' || stem[0] > 'z' {
		return ""
	}
	if root, ok := strings.CutSuffix(stem, "er"); ok {
		if len(root) < 3 {
			return ""
		}
		return bm25.Stem(root + "ing")
	}
	for _, ending := range [...]string{"ing", "ed"} {
		if root, ok := strings.CutSuffix(word, ending); ok && word != stem {
			return bm25.Stem(root + "er")
		}
	}
	return bm25.Stem(strings.TrimSuffix(stem, "e") + "er")
}
