package bm25

import "math"

// Mark describes a term in one chunk: a frequency class in the low bits, and above them a bit for each field.
// The caller gives the fields their meaning. The zero Mark means that the term does not occur.
type Mark uint8

const (
	frequencyBits = 3
	frequencyMask = 1<<frequencyBits - 1
	// FirstField is the lowest of the five field bits.
	FirstField Mark = 1 << frequencyBits
)

// Frequencies above four are rounded, since BM25 hardly tells them apart.
var (
	classOfFrequency = [...]Mark{0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 7}
	frequencyOfClass = [...]uint8{0, 1, 2, 3, 4, 6, 10, 20}
)

// Frequency is about how often the term occurs in the chunk's text.
func (m Mark) Frequency() int { return int(frequencyOfClass[m&frequencyMask]) }

// Lengths are kept on a logarithmic scale, each class about a quarter above the one before.
const (
	lengthClasses = 32
	lengthRatio   = 1.25
	shortestClass = 4 // words
)

func classOfLength(words int) uint8 {
	class := math.Log(float64(max(words, shortestClass))/shortestClass) / math.Log(lengthRatio)
	return uint8(min(class+0.5, lengthClasses-1))
}

// MaxImpact is the impact of a term that could not be more present.
const MaxImpact = 255

// Impacts gives, for each chunk length and mark, how present a term is, from 0 to MaxImpact.
type Impacts struct {
	table [lengthClasses][256]uint8
	most  uint8
}

// NewImpacts tabulates impact, whose results lie between 0 and 1.
func NewImpacts(impact func(mark Mark, words float64) float64) *Impacts {
	impacts := new(Impacts)
	for class := range lengthClasses {
		words := shortestClass * math.Pow(lengthRatio, float64(class))
		for mark := 1; mark < 256; mark++ {
			value := uint8(math.Round(MaxImpact * impact(Mark(mark), words)))
			impacts.table[class][mark] = value
			impacts.most = max(impacts.most, value)
		}
	}
	return impacts
}

// Of returns how present a mark makes a term in a chunk of a length class.
func (i *Impacts) Of(length uint8, mark Mark) uint8 { return i.table[length%lengthClasses][mark] }

// Model holds the parameters of BM25F.
type Model struct {
	K1, B float64
	// Pivot is the length, in words, of a chunk that is neither short nor long. It stands in for BM25's mean
	// length, which varies little between corpora because chunks are cut to size.
	Pivot float64
	// Fields says how many occurrences each field is worth.
	Fields map[Mark]float64
}

// Impacts tabulates the model's saturated term frequency.
func (m Model) Impacts() *Impacts {
	var bonus [256 >> frequencyBits]float64
	for fields := range bonus {
		for field := FirstField; field != 0; field <<= 1 {
			if Mark(fields<<frequencyBits)&field != 0 {
				bonus[fields] += m.Fields[field]
			}
		}
	}
	return NewImpacts(func(mark Mark, words float64) float64 {
		frequency := float64(mark.Frequency())/(1-m.B+m.B*words/m.Pivot) + bonus[mark>>frequencyBits]
		return frequency / (frequency + m.K1)
	})
}

// IDF is the inverse document frequency of a term that found of total items hold.
func IDF(found, total int) float64 {
	return math.Log(1 + (float64(total-found)+0.5)/(float64(found)+0.5))
}
