package e2e

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestALostAnswerIsUnknownAndNotRetried(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(http.ResponseWriter){
		"dropped connection": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"gateway error":      func(w http.ResponseWriter) { http.Error(w, "upstream timed out", http.StatusGatewayTimeout) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store, server := serve(t, kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
				store.ServeHTTP(httptest.NewRecorder(), r)
				lose(w)
			})})
			server.Send(t, smallRefund).Refused(t, "unknown", "check")
			kit.Equal(t, "writes at the store", store.Writes(), 1)
			order(t, store.Admin, 6).Want(t, refundedOnce)
			server.Trail(t, "").Want(t, `[{"tool":"refund_order","outcome":"unknown"}]`)
		})
	}
}

const wrongToken = "wrong-token-0123456789"

// echoing fails every request about orders, or with wrongToken, and quotes its credential.
func echoing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := r.Header.Get("Authorization")
		switch {
		case strings.Contains(header, wrongToken):
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(r.URL.Path, "/orders"):
			w.WriteHeader(http.StatusInternalServerError)
		default:
			next.ServeHTTP(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"code": "failed", "message": "you sent " + header}})
	})
}

func TestCredentialsAreNeverRepeated(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{Wrap: echoing})
		good, bad := store.Home(t), store.Home(t)
		bad.Env = append(bad.Env, kit.TokenEnv+"="+wrongToken)
		wantClean := func(where, text string) {
			t.Helper()
			kit.Equal(t, "a credential in "+where, strings.Contains(text, store.Admin.Token) || strings.Contains(text, wrongToken), false)
		}
		for _, home := range []*kit.Home{good, bad} {
			conn, process := via.start(t, home, "--log-level", "debug")
			for _, message := range []kit.JSON{kit.ToolCall(1, "get_order", `{"id":6}`), smallRefund} {
				var said kit.JSON
				if server, ok := conn.(*kit.Server); ok {
					said = server.Post(t, message).Body
					wantClean("the banner", server.Banner)
				} else {
					said = conn.Send(t, message).JSON
				}
				kit.Contains(t, string(said), "you sent")
				wantClean("an answer", string(said))
			}
			exit := process.Stop(t)
			exit.Want(t, 0)
			wantClean("the output", exit.Stdout+exit.Stderr)
			for _, path := range dataFiles(t, home) {
				data, err := os.ReadFile(path)
				kit.Check(t, err)
				wantClean(path, string(data))
			}
		}
		good.Trail(t, "--kind", "all").Want(t, `[{},{}]`)
	})
}

func TestDataFilesArePrivate(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	// While the server runs, so that SQLite's side files are there too.
	home.Serve(t).Send(t, smallRefund).OK(t)
	for _, path := range dataFiles(t, home) {
		info, err := os.Stat(path)
		kit.Check(t, err)
		kit.Equal(t, "mode of "+path, info.Mode().Perm(), 0o600)
	}
}

func dataFiles(t *testing.T, home *kit.Home) (paths []string) {
	t.Helper()
	kit.Check(t, filepath.WalkDir(home.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) == 0 {
		t.Fatal("the data folder is empty")
	}
	return paths
}
