//go:build unix

package faults

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A marker is a write's reason, which names it in the store and on the trail.
type marker string

// markerIn leaves out the mark that the server adds to a reason.
func markerIn(reason kit.JSON) marker {
	words, _, _ := strings.Cut(reason.Text(), " [")
	return marker(words)
}

// A write is one intended change. A keyed one may be sent more than once.
type write struct {
	marker  marker
	variant int64
	// units differs too, or a write would pass for a reworded repeat of one in doubt.
	units int64
	tool  string
	keyed bool
	// doomed aims it at a closed location, so that the store refuses it.
	doomed bool
	// padding is a JSON list, or empty.
	padding string
}

const (
	markerPrefix = "write-"
	// Writes that can be undone take turns on a record, so they are spread over this many of the shop's.
	variants = 128
)

var markers atomic.Int64

func newWrite() write {
	n := markers.Add(1)
	return write{marker: marker(fmt.Sprint(markerPrefix, n)), variant: 1 + n%variants, units: n, tool: plainTool}
}

func newKeyedWrite() write {
	w := newWrite()
	w.keyed = true
	return w
}

// message shares the padding's memory between all the writes that carry it.
func (w write) message() (body io.Reader, length int) {
	head := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"variant":%d,"reason":%q,"units":%d`,
		w.tool, w.variant, w.marker, w.units)
	if w.keyed {
		head += fmt.Sprintf(`,"idempotency_key":%q`, w.marker)
	}
	if w.doomed {
		head += `,"location_id":3`
	}
	if w.padding != "" {
		head += `,"padding":`
	}
	const tail = "}}}"
	return io.MultiReader(strings.NewReader(head), strings.NewReader(w.padding), strings.NewReader(tail)), len(head) + len(w.padding) + len(tail)
}

// A claim is what an answer leads a client to believe.
type claim string

const (
	done      claim = "done"
	unchanged claim = "unchanged"
	inDoubt   claim = "in doubt"
	lost      claim = "lost"
)

type answer struct {
	claim  claim
	status int
	text   string
}

// settled says that the client has no reason to send the write again.
func (a answer) settled() bool { return a.claim == done || a.claim == unchanged }

// readAnswer takes every failure as "nothing was changed" unless it warns otherwise.
func readAnswer(status int, body kit.JSON) answer {
	a, result := answer{unchanged, status, string(body)}, body.Get("result")
	if result != "" && result.Get("isError") != "true" {
		a.claim = done
		return a
	}
	for _, warning := range []string{"outcome unknown", "may already have taken effect", "with the same idempotency_key"} {
		if strings.Contains(a.text, warning) {
			a.claim = inDoubt
		}
	}
	return a
}

// send makes one attempt and records its answer. Any goroutine may call it.
func (r *rig) send(ctx context.Context, server *kit.Server, w write) answer {
	a, err := r.post(ctx, server, w)
	if err != nil {
		a = answer{claim: lost, text: err.Error()}
	}
	r.answers.add(w.marker, a)
	return a
}

func (r *rig) post(ctx context.Context, server *kit.Server, w write) (answer, error) {
	message, length := w.message()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/mcp", message)
	if err != nil {
		return answer{}, err
	}
	request.ContentLength = int64(length)
	request.Header = http.Header{"Authorization": {"Bearer " + server.Token}, "Content-Type": {"application/json"}}
	response, err := r.client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return readAnswer(response.StatusCode, kit.JSON(body)), err
}

// answers is all that clients were told. Read byMarker only once they have stopped.
type answers struct {
	mu       sync.Mutex
	byMarker map[marker][]answer
	byClaim  map[claim]int
}

func (as *answers) add(m marker, a answer) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if as.byMarker == nil {
		as.byMarker, as.byClaim = map[marker][]answer{}, map[claim]int{}
	}
	as.byMarker[m] = append(as.byMarker[m], a)
	as.byClaim[a.claim]++
}

func (as *answers) count(c claim) int {
	as.mu.Lock()
	defer as.mu.Unlock()
	return as.byClaim[c]
}
