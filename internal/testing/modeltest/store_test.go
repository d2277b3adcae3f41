package modeltest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// A fault is what befalls the next refund that reaches the store.
type fault string

const (
	noFault fault = ""
	// These two get a 409, and a 429 after which the server sends the refund again.
	refusedByStore fault = "refused"
	askedToWait    fault = "asked to wait"
	// These three get a 504. The first has been made, the second will be, the third never is.
	answerLost  fault = "answer lost"
	landsLate   fault = "lands late"
	requestLost fault = "request lost"
	// The gateway pays, but too late for the store, which lists the refund as failed. Only a person can settle that.
	gatewayTimesOut fault = "gateway times out"
)

// A refund is what the store was asked. No two intents have the same amount.
type refund struct {
	order  int
	amount int64
}

// inCall marks the context of an agent's call.
type inCall struct{}

// A recordingStore is the sandbox, with a hook on each event that the model judges.
type recordingStore struct {
	t    *testing.T
	shop *sandbox.Store

	mu sync.Mutex
	// onRead and onWrite run once, when a call next reads or refunds an order.
	onRead, onWrite func()
	fault           fault
	late            []*http.Request
	// arrived hears of every refund, and whether its money moves.
	arrived func(r refund, paid bool)
}

func (s *recordingStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked refund
	if _, err := fmt.Sscanf(r.URL.Path, "/api/admin/orders/%d", &asked.order); err != nil {
		s.shop.ServeHTTP(w, r)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodGet {
		// The server also reads in the background, to settle rows in doubt.
		if r.Context().Value(inCall{}) != nil {
			runOnce(&s.onRead)
		}
		s.shop.ServeHTTP(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	asked.amount, _ = strconv.ParseInt(testkit.JSON(body).Get("amount_minor").Text(), 10, 64)
	r = r.Clone(context.Background())
	r.Body = io.NopCloser(bytes.NewReader(body))

	fault := s.fault
	s.fault = noFault
	s.arrived(asked, fault != refusedByStore && fault != askedToWait && fault != requestLost)
	runOnce(&s.onWrite)
	switch fault {
	case noFault:
		s.shop.ServeHTTP(w, r)
		return
	case refusedByStore:
		httpjson.Raw(w, http.StatusConflict, []byte(`{"error":{"code":"conflict","message":"not now"}}`))
		return
	case askedToWait:
		httpjson.Raw(w, http.StatusTooManyRequests, []byte(`{"error":{"code":"busy","message":"slow down"}}`))
		return
	case gatewayTimesOut:
		s.setReference(r, asked.order, "timeout_1")
		s.shop.ServeHTTP(w, r)
		s.setReference(r, asked.order, "ch_1")
		return
	case answerLost:
		s.shop.ServeHTTP(httptest.NewRecorder(), r)
	case landsLate:
		s.late = append(s.late, r)
	case requestLost:
	}
	w.WriteHeader(http.StatusGatewayTimeout)
}

// setReference tells the sandbox's gateway how an order's refunds are to end.
func (s *recordingStore) setReference(like *http.Request, order int, reference string) {
	body := strings.NewReader(fmt.Sprintf(`{"payment_reference":%q}`, reference))
	r := httptest.NewRequestWithContext(like.Context(), http.MethodPatch, fmt.Sprint("/api/admin/orders/", order), body)
	r.Header = like.Header
	reply := httptest.NewRecorder()
	if s.shop.ServeHTTP(reply, r); reply.Code != http.StatusOK {
		s.t.Errorf("the reference of order %d could not be set: %s", order, reply.Body)
	}
}

func runOnce(hook *func()) {
	if run := *hook; run != nil {
		*hook = nil
		run()
	}
}

func (s *recordingStore) landLateWrites() {
	for _, r := range s.late {
		s.shop.ServeHTTP(httptest.NewRecorder(), r)
	}
	s.late = nil
}
