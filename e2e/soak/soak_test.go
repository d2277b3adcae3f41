//go:build linux

// Package soak keeps the built mcpctl under a steady load, and checks that nothing in it piles up.
package soak

import (
	"database/sql"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/e2e/internal/chatapp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var length = flag.Duration("soak", 0, "how long to soak; without it, a few rounds only show that the load and the gauges work")

const (
	roundEvery = time.Second
	// A first third must be long enough for pruning and folding to have begun.
	shortest = 9 * time.Minute
)

func TestMain(m *testing.M) { kit.Main(m) }

var metricsURL = regexp.MustCompile(`http://\S+/metrics`)

func TestSoak(t *testing.T) {
	if *length != 0 && *length < shortest {
		t.Fatalf("a soak takes at least %s", shortest)
	}
	store := kit.NewStore(t, kit.StoreConfig{})
	home := newHome(t, store)
	room := newRoom(t)
	server := home.Serve(t, chatapp.PublicURL, "--metrics-listen=127.0.0.1:0", "--keep-reads=1m", "--keep-undo=1m",
		"--approval-webhook", room.url, "--webhook-events=all")
	metrics := kit.Client{URL: metricsURL.FindString(server.Banner)}
	load, gauges := newMix(t, store, home, server, room), newGauges()
	trail, err := sql.Open("sqlite", filepath.Join(home.Data, db.FileName)+"?_pragma=busy_timeout(60000)")
	kit.Check(t, err)
	defer trail.Close()

	began, rounds := time.Now(), max(3, int(*length/roundEvery))
	// A ticker drops the rounds that a busy machine misses. Catching up would look like growth.
	pace := time.NewTicker(roundEvery)
	defer pace.Stop()
	for n := 0; n < rounds && !t.Failed(); n++ {
		if *length > 0 {
			<-pace.C
		}
		load.round(t, n)
		sample(t, gauges, metrics, trail, temporaryFolder(home))
	}
	for _, g := range gauges {
		if g.isInUse && !t.Failed() && slices.Max(g.samples) == 0 {
			t.Errorf("%s: there never were any, so the gauge looks in the wrong place", g.name)
		}
	}
	server.Stop(t).Want(t, 0)
	kit.Equal(t, "files of copies after a stop", len(fileSizes(t, temporaryFolder(home))), 0)
	home.Run(t, append([]string{"audit", "verify"}, home.Flags...)...).Want(t, 0)
	if *length == 0 || t.Failed() {
		return
	}
	t.Logf("%d rounds in %s", rounds, time.Since(began).Round(time.Second))
	for _, g := range gauges {
		if t.Log(g); !g.holds() {
			t.Errorf("%s: the last third is too far above the first", g.name)
		}
	}
}
