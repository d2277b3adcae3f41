package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

const variantsPerProduct = 4

// A vendor is named by how many variants it has.
type vendor int

func (v vendor) name() string { return fmt.Sprint("Bench", int(v)) }

// shop starts the sandbox on disk, with these vendors' products, and returns its URL.
func (r *rig) shop(ctx context.Context, vendors ...vendor) string {
	cmd := exec.CommandContext(ctx, r.current.binary, "sandbox", "--listen", "127.0.0.1:0", "--data", r.newDir())
	cmd.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	p := r.start(cmd)
	for _, v := range vendors {
		for i := range int(v) / variantsPerProduct {
			check(send(ctx, http.MethodPost, withToken(p.url+"/api/admin/products"), v.product(i), new(bytes.Buffer)))
		}
	}
	return p.url
}

func (v vendor) product(number int) string {
	var sizes, variants []string
	for size := range variantsPerProduct {
		sizes = append(sizes, fmt.Sprintf(`"%d"`, size))
		variants = append(variants, fmt.Sprintf(`{"sku":"%s-%d-%d","price_minor":10000,"options":["%[3]d"]}`, v.name(), number, size))
	}
	return fmt.Sprintf(`{"title":"%s %d","vendor":%[1]q,"status":"active","options":[{"name":"Size","values":[%[3]s]}],"variants":[%s]}`,
		v.name(), number, strings.Join(sizes, ","), strings.Join(variants, ","))
}

// A parrot is a store that costs nothing. It asks the shop once for each method
// and path, and from then on gives that answer from memory.
type parrot struct {
	shop http.Handler

	mu      sync.Mutex
	answers map[string]*httptest.ResponseRecorder
	// heard has the requests for products and variants, while listening is set.
	heard     []string
	listening bool
}

// parrot starts one in front of the shop, and returns its URL too.
func (r *rig) parrot(shop string) (*parrot, string) {
	p := &parrot{shop: httputil.NewSingleHostReverseProxy(must(url.Parse(shop))), answers: map[string]*httptest.ResponseRecorder{}}
	server := httptest.NewServer(p)
	r.stops = append(r.stops, server.Close)
	return p, server.URL
}

func (p *parrot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := r.Method + " " + r.URL.Path + "?" + r.URL.Query().Encode()
	p.mu.Lock()
	answer := p.answers[request]
	if p.listening && (strings.Contains(request, "/products") || strings.Contains(request, "/variants")) {
		p.heard = append(p.heard, request+" "+string(bytes.TrimSpace(body)))
	}
	p.mu.Unlock()
	if answer == nil {
		answer, r.Body = httptest.NewRecorder(), io.NopCloser(bytes.NewReader(body))
		p.shop.ServeHTTP(answer, r)
		p.mu.Lock()
		// The first answer stands: a later one may show a write, which the list that is kept does not.
		answer = cmp.Or(p.answers[request], answer)
		p.answers[request] = answer
		p.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

// listen returns the requests that work sends, sorted.
func (p *parrot) listen(work func()) []string {
	p.mu.Lock()
	p.heard, p.listening = nil, true
	p.mu.Unlock()
	work()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listening = false
	return slices.Sorted(slices.Values(p.heard))
}
