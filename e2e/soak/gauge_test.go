//go:build linux

package soak

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A gauge is one figure that is sampled after every round.
type gauge struct {
	name string
	// Either metric names one of the server's, or rows ends a query that counts, or files sums up the sizes of its temporary files.
	metric, rows string
	files        func(sizes []int64) int64
	// isInUse says that even a few rounds must move it.
	isInUse bool
	// The last third may pass the first by margin, as a share, and then by slack.
	margin, slack float64
	// keptFor is set for rows that outlast a soak. They cannot be flat, so only their growth is held to the margin.
	keptFor string

	samples []float64
}

func newGauges() []*gauge {
	return []*gauge{
		{name: "resident bytes", metric: "process_resident_memory_bytes", margin: 0.15},
		{name: "goroutines", metric: "go_goroutines", slack: 5},
		{name: "open files", metric: "process_open_fds", slack: 5},
		{name: "locks", rows: "mcp_audit WHERE outcome IN ('pending', 'unknown')"},
		{name: "reserved usage", rows: "mcp_usage WHERE seq > 0"},
		{name: "open approvals", rows: "mcp_approvals WHERE status IN ('waiting', 'approved')"},
		{name: "unused refresh tokens", rows: "mcp_tokens WHERE kind = 'refresh' AND uses = 0"},
		{name: "reads", rows: "mcp_audit WHERE kind = 'read'", margin: 0.15},
		{name: "before-images", rows: "mcp_changes WHERE reversal <> ''", margin: 0.15},
		// Folding leaves a few dozen sums for each doubling of age, so these grow with its logarithm.
		{name: "usage that a limit sums", rows: "mcp_usage WHERE measure = 'changes' AND folded >= 0", margin: 0.5},
		{name: "spends of a budget", rows: "mcp_spend", margin: 0.5},
		{name: "files of copies", files: count, isInUse: true},
		{name: "bytes of copies", files: sum, margin: 0.15, isInUse: true},
		{name: "adjustments", rows: "mcp_adjustments", isInUse: true},
		{name: "recipients", rows: "mcp_recipients", isInUse: true},
		{name: "unsent notices", rows: "mcp_notices WHERE id > (SELECT min(told) FROM mcp_recipients)", slack: 5},

		{name: "the outbox", rows: "mcp_notices", margin: 0.15, keptFor: "14 days, and 10,000 holds at most", isInUse: true},
		{name: "all usage", rows: "mcp_usage", margin: 0.15, keptFor: "ever"},
		{name: "plans", rows: "mcp_plans", margin: 0.15, keptFor: "ever, emptied after 24 hours"},
		{name: "changes of plans", rows: "mcp_changes WHERE plan_id > 0", margin: 0.15, keptFor: "24 hours at least"},
		{name: "approvals", rows: "mcp_approvals", margin: 0.15, keptFor: "30 days after they expire"},
		{name: "stored answers", rows: "mcp_audit WHERE answer <> ''", margin: 0.15, keptFor: "30 days"},
		{name: "access tokens", rows: "mcp_tokens WHERE kind = 'access'", margin: 0.15, keptFor: "1 hour"},
		{name: "used refresh tokens", rows: "mcp_tokens WHERE kind = 'refresh' AND uses > 0", margin: 0.15, keptFor: "30 days"},
	}
}

func sample(t *testing.T, gauges []*gauge, metrics kit.Client, trail *sql.DB, temporary string) {
	t.Helper()
	page := metrics.Do(t, http.MethodGet, "", "")
	page.Want(t, http.StatusOK)
	for _, g := range gauges {
		var value float64
		switch {
		case g.files != nil:
			value = float64(g.files(fileSizes(t, temporary)))
		case g.rows != "":
			kit.Check(t, trail.QueryRowContext(t.Context(), "SELECT count(*) FROM "+g.rows).Scan(&value))
		default:
			_, rest, _ := strings.Cut(string(page.Body), "\n"+g.metric+" ")
			if _, err := fmt.Sscan(rest, &value); err != nil {
				t.Fatalf("the metric %s cannot be read: %v", g.metric, err)
			}
		}
		g.samples = append(g.samples, value)
	}
}

func fileSizes(t *testing.T, temporary string) (sizes []int64) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(temporary, "*", "*"))
	kit.Check(t, err)
	for _, path := range paths {
		// A journal may have gone since it was listed.
		if info, err := os.Stat(path); err == nil {
			sizes = append(sizes, info.Size())
		}
	}
	return sizes
}

func count(sizes []int64) int64 { return int64(len(sizes)) }

func sum(sizes []int64) (total int64) {
	for _, size := range sizes {
		total += size
	}
	return total
}

// thirds returns the peak of each third of the run, or its growth if the rows are kept.
// Peaks compare like with like, since pruning and folding come in bursts.
func (g *gauge) thirds() (figures [3]float64) {
	size := len(g.samples) / 3
	for i := range figures {
		third := g.samples[i*size : (i+1)*size]
		if figures[i] = slices.Max(third); g.keptFor != "" {
			figures[i] = third[size-1] - third[0]
		}
	}
	return figures
}

func (g *gauge) holds() bool {
	figures := g.thirds()
	return figures[2] <= figures[0]*(1+g.margin)+g.slack
}

func (g *gauge) String() string {
	what := "peak"
	if g.keptFor != "" {
		what = "NOT FLAT, kept for " + g.keptFor + "; growth"
	}
	return fmt.Sprintf("%-24s %s in each third %.0f, allowed +%.0f%% +%.0f", g.name, what, g.thirds(), 100*g.margin, g.slack)
}

func TestAGaugeCanFail(t *testing.T) {
	for _, c := range []struct {
		gauge gauge
		holds bool
	}{
		{gauge{name: "a sawtooth", samples: []float64{0, 10, 5, 10, 11, 5}, margin: 0.15}, true},
		{gauge{name: "a leak", samples: []float64{10, 11, 12, 13, 14, 15}, margin: 0.15}, false},
		{gauge{name: "steady growth", samples: []float64{1, 2, 3, 4, 5, 6}, margin: 0.15, keptFor: "ever"}, true},
		{gauge{name: "quickening growth", samples: []float64{1, 2, 4, 8, 16, 32}, margin: 0.15, keptFor: "ever"}, false},
	} {
		kit.Equal(t, c.gauge.name, c.gauge.holds(), c.holds)
	}
}
