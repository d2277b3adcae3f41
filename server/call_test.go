package server_test

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestCallsErrorsCanBeToldApart(t *testing.T) {
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, shop.Close()) })
	store := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/admin/orders/5/refund" {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		shop.ServeHTTP(w, r)
	})
	s, err := server.New(t.Context(), server.Config{
		Profile: "unrestricted", StoreHandler: store, AdminToken: shop.Token(), DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler),
		Tools: fstest.MapFS{"refund.yaml": {Data: []byte(`{name: refund, description: d, service: orders.refund, rights: [orders.refund], mutating: true,
  arguments: {type: object, required: [id], properties: {id: {type: integer}}}, guards: [{require: args.id != 4, message: Never.}], approval: {when: args.id == 3}}`)}},
	})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, s.Close()) })

	for id, want := range map[string]string{"3": "held", "4": "refused", "5": "unknown", "99999": "refused store", "1": "store", "6": ""} {
		_, err := s.Call(t.Context(), "refund", []byte(`{"id":`+id+`}`))
		var got []string
		for name, is := range map[string]bool{
			"held":    errors.As(err, new(*dispatcher.HeldError)),
			"refused": errors.As(err, new(*dispatcher.RefusedError)),
			"unknown": errors.As(err, new(*dispatcher.UnknownOutcomeError)),
			"store":   errors.As(err, new(*service.Error)),
		} {
			if is {
				got = append(got, name)
			}
		}
		slices.Sort(got)
		testkit.Equal(t, fmt.Sprintf("order %s (%v)", id, err), strings.Join(got, " "), want)
	}
}

// A brokenConnection takes an answer, and cannot send it.
type brokenConnection struct{ http.ResponseWriter }

func (brokenConnection) FlushError() error { return io.ErrClosedPipe }

func TestAnAnswerThatCouldNotBeSentIsKeptForTheRepeat(t *testing.T) {
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, shop.Close()) })
	s, err := server.New(t.Context(), server.Config{StoreHandler: shop, DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, s.Close()) })
	refund := func(w http.ResponseWriter) {
		message := testkit.ToolCall(1, "refund_order", `{"order_id":6,"amount_minor":5}`)
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(string(message)))
		r.Header.Set("Authorization", "Bearer "+shop.Token())
		s.ServeHTTP(w, r)
	}
	refund(brokenConnection{httptest.NewRecorder()})
	for _, want := range []string{"5", "10"} {
		answer := httptest.NewRecorder()
		refund(answer)
		testkit.Equal(t, "refunded", testkit.JSON(answer.Body.String()).Get("result.structuredContent.refunded.amount_minor").Text(), want)
	}
}
