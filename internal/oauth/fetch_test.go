package oauth

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Every address here is only text: no name is looked up, and the one dialler that connects goes to the test's own listener.
const somePublic = "11.22.33.44"

func resolvesTo(addresses ...string) func(context.Context, string, string) ([]netip.Addr, error) {
	return func(context.Context, string, string) (ips []netip.Addr, _ error) {
		for _, address := range addresses {
			ips = append(ips, netip.MustParseAddr(address))
		}
		return ips, nil
	}
}

func TestNoSpecialAddressIsDialled(t *testing.T) {
	var dialled []string
	fetch := func(addresses ...string) error {
		dialled = nil
		_, _, err := Network{Resolve: resolvesTo(addresses...), Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			dialled = append(dialled, address)
			return nil, errors.New("this dialler connects to nothing")
		}}.Fetch(t.Context(), documentID)
		return err
	}
	for address := range strings.FieldsSeq(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.8 192.0.2.1 192.88.99.1
		192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1 ::ffff:100.64.0.1 64:ff9b::a00:1
		100::1 2001::1 2001:db8::1 2001:db8::1%eth0 2002:a00:1:: 3fff::1 5f00::1 fc00::1 fe80::1 fec0::1 ff02::1`) {
		for _, answer := range [][]string{{address}, {somePublic, address}} {
			if err := fetch(answer...); !errors.Is(err, errNotPublic) || len(dialled) > 0 {
				t.Errorf("%v: dialled %v, and got %v", answer, dialled, err)
			}
		}
	}
	kit.Equal(t, "a name with no address is refused", errors.Is(fetch(), errNotPublic), true)
	// The dialler gets what was checked, and never the name.
	kit.Equal(t, "a public name is refused", errors.Is(fetch("2a00::1", "::ffff:"+somePublic), errNotPublic), false)
	kit.Equal(t, "dialled", strings.Join(dialled, " "), "[2a00::1]:443 "+somePublic+":443")
}

func TestFetchTakesOnlyASmallDirectAnswer(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/good", http.StatusFound)
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat(" ", maxDocumentSize+1))
		default:
			w.Header().Set("Cache-Control", "public, max-age=600")
			_, _ = io.WriteString(w, "{}")
		}
	}))
	defer server.Close()
	network := Network{
		Resolve: resolvesTo(somePublic), TLS: server.Client().Transport.(*http.Transport).TLSClientConfig,
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	}
	// httptest's certificate is for example.com.
	body, lasts, err := network.Fetch(t.Context(), "https://example.com/good")
	kit.Check(t, err)
	kit.Equal(t, "body", string(body), "{}")
	kit.Equal(t, "lasts", lasts, 10*time.Minute)
	for address, want := range map[string]string{"https://example.com/moved": "HTTP 302", "https://example.com/large": "5 KiB", documentID: "certificate"} {
		_, _, err := network.Fetch(t.Context(), address)
		wantError(t, err, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}
