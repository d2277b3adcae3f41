//go:build unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/e2e/internal/chatapp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestKillsOnSQLite(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	killInEveryPhase(t, r, newOldTrail(t, r.store, ""))
}

func TestKillsOnPostgreSQL(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	spare := r.usePostgres(t).NewDatabase(t)
	killInEveryPhase(t, r, newOldTrail(t, r.store, spare))
}

// A phase is where a kill was seen to land, which need not be where it was aimed.
type phase string

const (
	inStartUp      phase = "start-up"
	afterStartUp   phase = "idle, just after start-up"
	inMigration    phase = "migration"
	afterMigration phase = "just after migration"
	underLoad      phase = "load"
)

var serveFlags = []string{"--rate=0", chatapp.PublicURL}

// A killer ends one server after another, and counts what the kills met.
type killer struct {
	*traffic
	random *rand.Rand
	// startUp is how long the last start took.
	startUp time.Duration
	// lastRow is the newest row that has been looked at for doubt.
	lastRow int64

	landed      map[phase]int
	interrupted map[kind]int
	leftDoubt   int
}

func killInEveryPhase(t *testing.T, r *rig, old *oldTrail) {
	t.Logf("-kills=%d -seed=%d", *kills, *seed)
	k := &killer{traffic: newTraffic(t, r), random: rand.New(rand.NewPCG(*seed, 0)), landed: map[phase]int{}, interrupted: map[kind]int{}}
	server := k.restart(t)
	k.app = chatapp.Connect(t, server.As(k.owner), roomy)
	server.Stop(t).Want(t, 0)

	began := time.Now()
	for n := 1; n <= *kills && !t.Failed(); n++ {
		if *killFor > 0 && time.Since(began) > *killFor {
			t.Logf("-kill-for ended the run after %d kills", n-1)
			break
		}
		switch n % 10 {
		case 3:
			k.landed[k.killInStartUp(t)]++
		case 7:
			k.landed[old.killInMigration(t, k.random)]++
		default:
			k.killUnderLoad(t)
			k.landed[underLoad]++
		}
		if k.progress.Add(1)%250 == 0 {
			t.Logf("%d kills in %s", n, time.Since(began).Round(time.Second))
		}
	}

	server = k.restart(t)
	k.finish(t, server)
	k.judge(t, server)
	t.Logf("%d kills in %s; by phase: %s", k.progress.Load(), time.Since(began).Round(time.Second), counts(k.landed))
	t.Logf("kills under load that interrupted: %s; that left a write in doubt: %d", counts(k.interrupted), k.leftDoubt)
	t.Logf("requests that succeeded: %s; repeats that were answered: %s", counts(k.finished), counts(k.repeated))
	if k.leftDoubt == 0 {
		t.Error("no kill caught a write in flight")
	}
	// A few kills may all miss so short a phase.
	if k.progress.Load() >= 200 && (k.landed[inStartUp] == 0 || k.landed[inMigration] == 0 || len(k.interrupted) < 4) {
		t.Error("a phase or a kind of request met no kill")
	}
}

func counts[K ~string](of map[K]int) string {
	text, _ := strings.CutPrefix(fmt.Sprint(of), "map")
	return text
}

// restart starts a server, and looks at what the last one left. The test opens
// the trail only now, so that recovering it is the server's work.
func (k *killer) restart(t *testing.T) *kit.Server {
	t.Helper()
	began := time.Now()
	server := k.home.Serve(t, serveFlags...)
	k.startUp = time.Since(began)

	trail := openDatabase(t, k.home, k.postgres)
	defer trail.close(t)
	if trail.number(t, fmt.Sprint("SELECT count(*) FROM mcp_audit WHERE outcome IN ('pending', 'unknown') AND id > ", k.lastRow)) > 0 {
		k.leftDoubt++
	}
	k.lastRow = trail.number(t, "SELECT coalesce(max(id), 0) FROM mcp_audit")
	if k.app != nil {
		kit.Equal(t, "unused refresh tokens of the grant", trail.number(t, "SELECT count(*) FROM mcp_tokens WHERE kind = 'refresh' AND uses = 0"), 1)
	}
	k.expireAbandoned(t)
	// Kills come so fast that the locks of the dead would soon cover every record.
	if k.random.IntN(3) == 0 {
		k.passDeadlines(t)
	}
	return server
}

// expireAbandoned spares the day for which a stopped plan keeps new plans off its records.
func (k *killer) expireAbandoned(t *testing.T) {
	t.Helper()
	trail := openDatabase(t, k.home, k.postgres)
	defer trail.close(t)
	for _, key := range k.abandoned {
		trail.exec(t, "UPDATE mcp_plans SET expires_at = $1 WHERE idempotency_key = $2 AND NOT finished", trail.moment(time.Now()), key)
	}
	k.abandoned = nil
}

func (k *killer) killUnderLoad(t *testing.T) {
	t.Helper()
	server := k.restart(t)
	// On a busy machine no plan ends within a life, and then there would be nothing to undo.
	if k.progress.Load()%10 == 0 {
		k.passDeadlines(t)
		k.run(server, *k.plan())
	}
	arrived := func() (n int) {
		k.locked(func() { n = len(k.arrivals) })
		return n
	}
	// Most lives are short, which keeps a kill cheap.
	before, more := arrived(), k.random.IntN(1+k.random.IntN(24))
	stop := k.start(server, k.random)
	eventually(t, "a write to reach the store", func() bool { return arrived() > before })
	// Locks of the dead can hold every lane up, and that is a moment for a kill too.
	for began := time.Now(); arrived() <= before+more && time.Since(began) < 200*time.Millisecond; {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(time.Duration(k.random.Int64N(int64(3 * time.Millisecond))))
	k.locked(func() {
		for kind, n := range k.running {
			if n > 0 {
				k.interrupted[kind]++
			}
		}
	})
	wantKilled(t, server.Kill(t))
	stop()
}

func (k *killer) killInStartUp(t *testing.T) phase {
	t.Helper()
	process := k.home.Start(t, k.home.Args("serve", append([]string{anyPort}, serveFlags...)...)...)
	time.Sleep(time.Duration(k.random.Int64N(int64(k.startUp))))
	exit := process.Kill(t)
	if wantKilled(t, exit); exit.Stdout != "" {
		return afterStartUp
	}
	return inStartUp
}

const anyPort = "--listen=127.0.0.1:0"

func wantKilled(t *testing.T, exit kit.Exit) {
	t.Helper()
	if exit.Code != -1 || strings.Contains(exit.Stderr, "DATA RACE") || strings.Contains(exit.Stderr, "panic") {
		t.Fatalf("the server failed before it was killed: %+v", exit)
	}
}

// finish leaves the server alive for the last repeats, one errand of each kind, and what is left of the limits.
func (k *killer) finish(t *testing.T, server *kit.Server) {
	t.Helper()
	k.passDeadlines(t)
	k.awaitSettling(t)
	var running sync.WaitGroup
	k.repeat(server, &running)
	running.Wait()
	kit.Equal(t, "repeats that got no answer", len(k.unsettled), 0)
	k.expireAbandoned(t)

	for _, spend := range []struct {
		tool, profile string
		records       []int64
		most          int
	}{
		{cappedTool, "", k.records, k.budget},
		{plainTool, rationed, k.records, k.ration},
		{plainTool, perRecord, k.scarce[:1], changesARecord},
	} {
		// The store refuses some writes, but never two in a row.
		for refusals, sent := 0, 0; refusals < 2 && sent <= 2*spend.most+2; sent++ {
			if refusals++; k.run(server, *k.write(spend.tool, spend.profile, spend.records)) == done {
				refusals = 0
			}
		}
	}
	k.undoable = nil
	for range 2 {
		k.run(server, *k.plan())
	}
	for what, e := range map[kind]*errand{anUndo: k.undo(), aRefresh: k.refresh()} {
		if e == nil {
			t.Error("no plan ran after the kills")
		} else if c := k.run(server, *e); c != done {
			t.Errorf("%s after the kills: the answer means %q", what, c)
		}
	}
}
