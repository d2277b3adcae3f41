package main

import (
	_ "embed"
	"io"
	"net/http"
	"strings"
)

const token = "bench-token-0123456789abcdef"

//go:embed order.json
var orderFile string

var order = strings.TrimSpace(orderFile)

// backend answers as a store does to its static token, with fixed bytes.
func backend() http.Handler {
	fixed := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+token {
				http.Error(w, `{"error":{"code":"unauthorized","message":"no"}}`, http.StatusUnauthorized)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET /api/admin/me", fixed(http.StatusForbidden, `{"error":{"code":"forbidden","message":"the admin token is nobody"}}`))
	mux.Handle("GET /api/admin/settings", fixed(http.StatusOK, `{"data":{"currency":"USD","modules":[]}}`))
	mux.Handle("GET /api/admin/orders/{id}", fixed(http.StatusOK, `{"data":`+order+`}`))
	mux.Handle("POST /api/admin/orders/{id}/refund", fixed(http.StatusOK, `{"data":`+order+`}`))
	return mux
}
