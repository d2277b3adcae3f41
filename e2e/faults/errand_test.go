//go:build unix

package faults

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	errandsPerLane = 200
	// A lane rests between errands, so that quick refusals do not crowd out the work.
	laneRest = 15 * time.Millisecond
)

// rowInAnswer finds the row of a plan that has finished or stopped.
var rowInAnswer = regexp.MustCompile(`"row":(\d+)|\(row (\d+) of the trail\)`)

// start sends the unsettled errands again, beside new ones, until stop is called or the server is gone.
func (tr *traffic) start(server *kit.Server, random *rand.Rand) (stop func()) {
	var running sync.WaitGroup
	var stopped atomic.Bool
	tr.repeat(server, &running)
	for lane, next := range tr.lanes() {
		// The first lane always has work. The others come in every mixture.
		if lane > 0 && random.IntN(2) == 0 {
			continue
		}
		running.Go(func() {
			for i := 0; i < errandsPerLane && !stopped.Load(); i++ {
				if e := next(); e != nil && tr.run(server, *e) == lost {
					return
				}
				time.Sleep(laneRest)
			}
		})
	}
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}

func (tr *traffic) repeat(server *kit.Server, running *sync.WaitGroup) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for _, e := range tr.unsettled {
		running.Go(func() {
			if tr.run(server, e) != lost {
				tr.locked(func() { tr.repeated[e.kind]++ })
			}
		})
	}
	tr.unsettled = nil
}

func (tr *traffic) run(server *kit.Server, e errand) claim {
	tr.locked(func() { tr.running[e.kind]++ })
	c := e.send(server)
	tr.locked(func() {
		tr.running[e.kind]--
		if c == done {
			tr.finished[e.kind]++
		}
		if e.tries--; c == lost && e.tries > 0 {
			tr.unsettled = append(tr.unsettled, e)
		} else if e.kind == aPlan && c != done {
			tr.abandoned = append(tr.abandoned, e.planKey)
		}
	})
	return c
}

// ask posts a message. Any goroutine may call it.
func (tr *traffic) ask(client kit.Client, path string, message kit.JSON) answer {
	response, err := tr.client.Do(client.NewRequest(tr.t, http.MethodPost, path, message, "Content-Type: application/json"))
	if err != nil {
		return answer{claim: lost, text: err.Error()}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{claim: lost, text: err.Error()}
	}
	return readAnswer(response.StatusCode, kit.JSON(body))
}

func (tr *traffic) countArrival(w http.ResponseWriter, req *http.Request, store http.Handler) {
	body, _ := io.ReadAll(req.Body)
	req.Body = io.NopCloser(bytes.NewReader(body))
	if units, err := strconv.ParseInt(kit.JSON(body).Get("adjust").Text(), 10, 64); err == nil {
		tr.locked(func() { tr.arrivals[unitsMarker(units)]++ })
	}
	store.ServeHTTP(w, req)
}
