package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A Fetcher returns the document at a URL, and how long its headers let it be kept.
type Fetcher func(ctx context.Context, url string) (body []byte, lasts time.Duration, err error)

const (
	maxDocumentSize = 5 << 10
	fetchTimeout    = 5 * time.Second
)

// A Network is how a Fetcher reaches hosts.
type Network struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	// TLS is nil for the system's own roots.
	TLS *tls.Config
}

// Internet is the real one.
var Internet = Network{Resolve: net.DefaultResolver.LookupNetIP, Dial: new(net.Dialer).DialContext}

// special lists what IANA's registries set aside, beyond what netip knows.
var special = func() (prefixes []netip.Prefix) {
	for _, text := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.31.196.0/24", "192.52.193.0/24", "192.88.99.0/24", "192.175.48.0/24",
		"198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "2620:4f:8000::/48", "3fff::/20",
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
}()

// Outside this range, an IPv6 address is special, or wraps an IPv4 one.
var globalIPv6 = netip.MustParsePrefix("2000::/3")

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap()
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || globalIPv6.Contains(ip)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(ip) })
}

var errNotPublic = errors.New("its host is not a public address")

// dialPublic dials the very addresses that it has checked, so that a name cannot change in between.
func (n Network) dialPublic(ctx context.Context, network, address string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips, err := n.Resolve(ctx, "ip", host)
	if err != nil || len(ips) == 0 || slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !isPublic(ip) }) {
		return nil, errNotPublic
	}
	for _, ip := range ips {
		if conn, err = n.Dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

var maxAge = regexp.MustCompile(`max-age=(\d{1,9})`)

// Fetch is a Fetcher. It uses no proxy and follows no redirect.
func (n Network) Fetch(ctx context.Context, url string) (body []byte, lasts time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, 0, err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"gocommerce-mcp"}}
	transport := &http.Transport{DialContext: n.dialPublic, TLSClientConfig: n.TLS, DisableKeepAlives: true, MaxResponseHeaderBytes: 32 << 10}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, 0, fmt.Errorf("its host answered HTTP %d", response.StatusCode)
	}
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxDocumentSize+1)); len(body) > maxDocumentSize {
		return nil, 0, errors.New("it is larger than 5 KiB")
	}
	if match := maxAge.FindStringSubmatch(response.Header.Get("Cache-Control")); match != nil {
		seconds, _ := strconv.Atoi(match[1]) // nine digits fit
		lasts = time.Duration(seconds) * time.Second
	}
	return body, lasts, err
}
