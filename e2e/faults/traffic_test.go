//go:build unix

package faults

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/e2e/internal/chatapp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Each profile has an agent key of the same name.
const (
	// roomy has a limit that it never reaches.
	roomy = "roomy"
	// rationed runs out of changes while the kills go on.
	rationed = "rationed"
	// perRecord runs out on one record after another, so that many kills meet a limit that is nearly used.
	perRecord      = "per_record"
	changesARecord = 3
	profileFile    = `kind: profile
name: %s
description: Adds stock.
tools: [restock, capped_restock, restock_many, undo]
limits: [{measure: changes, per: 24h, %s}]
`
	// The tool's second step starts at the eleventh line.
	planSize = 12
)

// A kind is a sort of request.
type kind string

const (
	aWrite   kind = "a write"
	aPlan    kind = "a plan"
	anUndo   kind = "an undo"
	aRefresh kind = "a refresh"
)

// An errand is a request that its client sends again until it is settled.
type errand struct {
	kind  kind
	send  func(server *kit.Server) claim
	tries int
	// planKey is the idempotency key of a plan.
	planKey string
}

// A traffic is what agents, a chat app and a person ask of one server after another.
type traffic struct {
	*rig
	t *testing.T
	// ration is the most changes of the rationed profile, and budget the most calls of the capped tool.
	ration, budget int
	keys           map[string]string
	owner          string
	app            *chatapp.App
	// records are for any write, and scarce for those of perRecord.
	records, scarce []int64
	units           atomic.Int64
	// progress is how many kills there have been.
	progress atomic.Int64

	mu        sync.Mutex
	unsettled []errand
	undoable  []finishedPlan
	// abandoned has the keys of the plans that their clients have given up.
	abandoned []string
	running   map[kind]int
	finished  map[kind]int
	repeated  map[kind]int
	overLimit map[string]int
	// arrivals counts the requests that reached the store.
	arrivals map[marker]int
}

type finishedPlan struct{ row, key string }

func newTraffic(t *testing.T, r *rig) *traffic {
	t.Helper()
	tr := &traffic{
		rig: r, t: t, ration: planSize + *kills/8, budget: 1 + *kills/8, keys: map[string]string{}, owner: r.store.SignIn(t, "owner"),
		running: map[kind]int{}, finished: map[kind]int{}, repeated: map[kind]int{}, overLimit: map[string]int{}, arrivals: map[marker]int{},
	}
	r.addTool(t, cappedTool, fmt.Sprintf(budget, tr.budget))
	for _, j := range r.newJobs(t, 12) {
		for _, l := range j.lines {
			tr.records = append(tr.records, l.Variant)
		}
	}
	tr.scarce, tr.records = tr.records[:min(4*jobSize, 1+*kills/8)], tr.records[4*jobSize:]
	for name, limit := range map[string]string{
		roomy:     "max: 100000000",
		rationed:  fmt.Sprint("max: ", tr.ration),
		perRecord: fmt.Sprint("by: record, max: ", changesARecord),
	} {
		kit.WriteFile(t, filepath.Join(r.home.Tools, name+".yaml"), fmt.Sprintf(profileFile, name, limit))
		created := r.home.Run(t, slices.Concat([]string{"keys", "create", "--name", name, "--profile", name, "--tools", r.home.Tools}, r.home.Flags)...)
		created.Want(t, 0)
		tr.keys[name] = strings.TrimSpace(created.Stdout)
	}
	r.injectEverywhere(tr.countArrival)
	return tr
}

// lanes returns the sources of errands that run side by side. One may have none for now.
func (tr *traffic) lanes() []func() *errand {
	return []func() *errand{
		func() *errand { return tr.write(plainTool, "", tr.records) },
		func() *errand { return tr.write(cappedTool, "", tr.records) },
		func() *errand { return tr.write(plainTool, rationed, tr.records) },
		func() *errand {
			at := int(tr.progress.Load()) * len(tr.scarce) / (*kills + 1)
			return tr.write(plainTool, perRecord, tr.scarce[at:at+1])
		},
		tr.plan,
		tr.undo,
		tr.refresh,
	}
}

// newLine has units that no other has, so they name the effect, and their negative its undo.
func (tr *traffic) newLine(records []int64) line {
	units := tr.units.Add(1)
	return line{records[int(units)%len(records)], units}
}

// write is made with the profile's agent key, or else with the chat app's grant.
func (tr *traffic) write(tool, profile string, records []int64) *errand {
	l := tr.newLine(records)
	w := write{marker: unitsMarker(l.Units), variant: l.Variant, units: l.Units, tool: tool, keyed: l.Units%2 == 0, doomed: l.Units%7 == 0}
	e := &errand{kind: aWrite, tries: 1}
	if w.keyed {
		e.tries = 3
	}
	e.send = func(server *kit.Server) claim {
		token, isKey := tr.keys[profile]
		if !isKey {
			token = tr.app.AccessToken()
		}
		a := tr.send(tr.t.Context(), &kit.Server{Client: server.As(token)}, w)
		if strings.Contains(a.text, "over the limit") {
			tr.locked(func() { tr.overLimit[profile]++ })
		}
		return a.claim
	}
	return e
}

func (tr *traffic) plan() *errand {
	var lines []string
	for range planSize {
		l := tr.newLine(tr.records)
		lines = append(lines, fmt.Sprintf(`{"variant":%d,"units":%d}`, l.Variant, l.Units))
	}
	number, key := tr.units.Add(1), tr.keys[roomy]
	if number%8 == 0 {
		key = tr.keys[rationed]
	}
	planKey := fmt.Sprint("plan-", number)
	call := kit.ToolCall(1, "restock_many", kit.JSON(fmt.Sprintf(`{"lines":[%s],"idempotency_key":%q}`, strings.Join(lines, ","), planKey)))
	return &errand{kind: aPlan, tries: 4, planKey: planKey, send: func(server *kit.Server) claim {
		a := tr.ask(server.As(key), "/mcp", call)
		if match := rowInAnswer.FindStringSubmatch(a.text); match != nil {
			tr.locked(func() { tr.undoable = append(tr.undoable, finishedPlan{match[1] + match[2], key}) })
		}
		return a.claim
	}}
}

// undo takes back a plan that has ended, in whole or in part. Every other one is a person's.
func (tr *traffic) undo() *errand {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if len(tr.undoable) == 0 {
		return nil
	}
	p, byPerson := tr.undoable[0], tr.units.Add(1)%2 == 0
	tr.undoable = tr.undoable[1:]
	row := kit.JSON(`{"row":` + p.row + `}`)
	return &errand{kind: anUndo, tries: 4, send: func(server *kit.Server) claim {
		if !byPerson {
			return tr.ask(server.As(p.key), "/mcp", kit.ToolCall(1, "undo", row)).claim
		}
		a := tr.ask(server.As(tr.owner), "/api/admin/x/mcp/undo", row)
		if a.status == http.StatusOK {
			return done
		}
		return a.claim
	}}
}

// refresh needs no second try: the next one presents the same token.
func (tr *traffic) refresh() *errand {
	return &errand{kind: aRefresh, tries: 1, send: func(server *kit.Server) claim {
		err := tr.app.Refresh(tr.t.Context(), tr.client, server.URL)
		if errors.Is(err, chatapp.ErrRefused) {
			tr.t.Errorf("the app has lost its grant: %v", err)
		}
		if err != nil {
			return lost
		}
		return done
	}}
}

func (tr *traffic) locked(change func()) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	change()
}
