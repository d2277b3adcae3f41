package plan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

func TestEveryKeptRecordComesBackWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	records := make([]any, 3000)
	for i := range records {
		switch i % 100 {
		case 0:
			records[i] = []any{}
		case 1:
			records[i] = strings.Repeat(fmt.Sprint(random.Int(), "é"), 5000)
		default:
			records[i] = map[string]any{"id": i, "price": random.IntN(1e6), "description": strings.Repeat("The same for each of them. ", 30)}
		}
	}
	cache, kept := newReadCache(), make([]*keptRecord, len(records))
	cache.keepsText = true
	if err := sideBySide(len(records), func(i int) error { kept[i] = cache.keep(records[i]); return nil }); err != nil {
		t.Fatal(err)
	}
	var plain, held int
	for i, record := range kept {
		text := record.encoded()
		if value, err := jsonvalue.Decode(text); err != nil || !jsonvalue.Equal(value, records[i]) {
			t.Fatalf("record %d came back as %.200s (%v)", i, text, err)
		}
		plain, held = plain+len(text), held+len(record.squeezed.bytes)
	}
	if held > plain/3 {
		t.Errorf("%d bytes of like records are held in %d", plain, held)
	}
}
