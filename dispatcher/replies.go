package dispatcher

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A typedReply is kept so that an error which quotes it can be cleaned.
type typedReply struct {
	data json.RawMessage
	typ  *schema.Type
}

// typedReplies may be added to by requests that run side by side.
type typedReplies struct {
	mask *mask.Mask

	mu sync.Mutex
	// list has those that have not been digested, and size their bytes.
	list []typedReply
	size int
	// concealed has the others' concealed texts, and values a hash of each text that is the value of a field.
	concealed map[string]bool
	values    map[uint64]bool
}

// mostUndigested spares most calls the decoding, since few have a message to clean.
const mostUndigested = 1 << 20

var valueSeed = maphash.MakeSeed()

func (rs *typedReplies) add(reply typedReply) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.size > mostUndigested {
		rs.digest()
	}
	rs.list, rs.size = append(rs.list, reply), rs.size+len(reply.data)
}

func (rs *typedReplies) digest() {
	if rs.concealed == nil {
		rs.concealed, rs.values = map[string]bool{}, map[uint64]bool{}
	}
	for _, reply := range rs.list {
		// A reply that cannot be decoded was not used either.
		data, _ := jsonvalue.Decode(reply.data)
		for _, text := range rs.mask.Concealed(data, reply.typ) {
			rs.concealed[text] = true
		}
		rs.addValues(data)
	}
	rs.list, rs.size = nil, 0
}

func (rs *typedReplies) addValues(data any) {
	switch data := data.(type) {
	case []any:
		for _, item := range data {
			rs.addValues(item)
		}
	case map[string]any:
		for _, value := range data {
			if text, isText := value.(string); isText {
				rs.values[maphash.String(valueSeed, text)] = true
			}
			rs.addValues(value)
		}
	}
}

// have reports whether a text is the whole of a value in one of them.
func (rs *typedReplies) have(text string) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	value := append([]byte(":"), jsonvalue.MustEncode(text)...)
	isIn := func(reply typedReply) bool { return bytes.Contains(reply.data, value) }
	return rs.values[maphash.String(valueSeed, text)] || slices.ContainsFunc(rs.list, isIn)
}

// concealedTexts returns each once.
func (rs *typedReplies) concealedTexts() []string {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.digest()
	return slices.Collect(maps.Keys(rs.concealed))
}
