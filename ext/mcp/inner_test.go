package mcp

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestInnerCallWithoutAStoreIsRefused(t *testing.T) {
	api := innerAPI{api: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the call reached the app") })}
	w := httptest.NewRecorder()
	api.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/admin/orders", nil))
	testkit.ReadResponse(t, w.Result()).Want(t, http.StatusBadRequest, "store_required")
}
