package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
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
func (r *rig) shop(ctx context.Context, vendors ...vendor) (string, error) {
	dir, err := r.newDir()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, r.current.binary, "sandbox", "--listen", "127.0.0.1:0", "--data", dir)
	cmd.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	p, err := r.start(cmd)
	for _, v := range vendors {
		for i := 0; i < int(v)/variantsPerProduct && err == nil; i++ {
			err = send(ctx, http.MethodPost, withToken(p.url+"/api/admin/products"), v.product(i), new(bytes.Buffer))
		}
	}
	return p.url, err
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
	shop string

	mu      sync.Mutex
	answers map[string]answer
	// heard has the requests for products and variants, while listening is set.
	heard     []string
	listening bool
}

type answer struct {
	status int
	body   []byte
}

// parrot starts one in front of the shop, and returns its URL too.
func (r *rig) parrot(shop string) (*parrot, string) {
	p := &parrot{shop: shop, answers: map[string]answer{}}
	server := httptest.NewServer(p)
	r.stops = append(r.stops, server.Close)
	return p, server.URL
}

func (p *parrot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := r.Method + " " + r.URL.Path + "?" + r.URL.Query().Encode()
	p.mu.Lock()
	a, known := p.answers[request]
	if p.listening && (strings.Contains(request, "/products") || strings.Contains(request, "/variants")) {
		p.heard = append(p.heard, request+" "+string(bytes.TrimSpace(body)))
	}
	p.mu.Unlock()
	if !known {
		var err error
		if a, err = p.ask(r, body); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		p.mu.Lock()
		// The first answer stands: a later one may show a write, which the list that is kept does not.
		if first, known := p.answers[request]; known {
			a = first
		}
		p.answers[request] = a
		p.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body)
}

func (p *parrot) ask(r *http.Request, body []byte) (a answer, err error) {
	req, err := http.NewRequestWithContext(r.Context(), r.Method, p.shop+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return a, err
	}
	req.Header = http.Header{"Authorization": r.Header["Authorization"], "Content-Type": {"application/json"}}
	res, err := client.Do(req)
	if err != nil {
		return a, err
	}
	defer res.Body.Close()
	a.status = res.StatusCode
	a.body, err = io.ReadAll(res.Body)
	return a, err
}

// listen returns the requests that work sends, sorted.
func (p *parrot) listen(work func() error) ([]string, error) {
	p.mu.Lock()
	p.heard, p.listening = nil, true
	p.mu.Unlock()
	err := work()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listening = false
	return slices.Sorted(slices.Values(p.heard)), err
}
